import subprocess
import sys

# In a process of its own, since the adjustments are global.
STEP_RIGHT_AFTER_A_PAGE = """
from types import SimpleNamespace
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from streamlit.runtime.app_session import AppSession
from streamlit.runtime.forward_msg_queue import ForwardMsgQueue
from explorer.ui.configuration import adjust_streamlit

adjust_streamlit()
for starting in (["scene"], None):
    session, part = SimpleNamespace(_browser_queue=ForwardMsgQueue()), ForwardMsg()
    part.delta.fragment_id = "scene"
    session._browser_queue.enqueue(part)
    AppSession._clear_queue(session, starting)
    print(len(session._browser_queue.flush()))
"""


def test_a_step_drops_no_unsent_part_of_the_page_but_a_new_page_does():
    printed = subprocess.check_output([sys.executable, "-c", STEP_RIGHT_AFTER_A_PAGE], text=True)
    assert printed.split() == ["1", "0"]
