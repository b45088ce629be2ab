import io
import re
import sys
import time

import pandas as pd
from gestures import choose, download, go_to, panel, press, tab, upload
from playwright.sync_api import expect

from scripts import live

AWKWARD = [
    "R&D",
    "<15",
    "<b>",
    '5" pipe',
    "C:\\new",
    "a\\",
    "cost_$_per_$",
    "O'Neil",
    "class",
    "*x*",
    "![a](b)",
    "=1+1",
    "年龄",
    "&lt;",
    "\\N",
    ":red[x]",
    "{0}",
]
HOUSES = "面积;城市;价格\n" + "".join(
    f"{50 + i},5;{'北京' if i % 2 else '上海'};{300 + 400 * (i % 2)}\n" for i in range(30)
)


def main(page):
    return page.locator("[data-testid=stMain]")


def test_an_upload_is_read_kept_on_failure_private_and_asked_for_by_its_link(visit):
    page = visit("data")
    upload(page, "first.csv", b"a,b\n1.5,2\n3.5,4\n")
    upload(page, "房价.csv", HOUSES.encode("gbk"))
    expect(main(page)).to_contain_text("30 training rows, 0 test rows")
    expect(page.get_by_role("combobox", name="Delimiter")).to_have_value("auto: semicolon")
    upload(page, "slides.pdf", b"%PDF-1.7 nothing")
    expect(main(page)).to_contain_text("was not read, so nothing has changed")
    choose(page, "Method", "Absolute error")
    go_to(page, "Tree")
    expect(panel(page, "tree")).to_contain_text("北京")

    other = visit(page.url)
    expect(main(other)).to_contain_text("Open it again")
    assert "北京" not in other.content()
    upload(other, "房价.csv", HOUSES.encode("gbk"))
    expect(panel(other, "figures")).to_contain_text("mean absolute error")
    choose(other, "Dataset", "Iris")
    expect(other).to_have_url(re.compile("data=iris&method=gini&min_gain=0.0&min_leaf=1&max_depth=3$"))
    choose(other, "Dataset", "房价.csv")
    expect(panel(other, "figures")).to_contain_text("mean absolute error")


def test_the_reading_can_be_overruled_and_cells_pasted(visit):
    page = visit("data")
    press(page, "Paste cells")
    page.get_by_role("textbox").fill("a\tb\n1.5\t2\n0.5\t4\n7\t9\n")
    press(page, "Use these cells")
    page.keyboard.press("Escape")
    expect(main(page)).to_contain_text("3 training rows")
    choose(page, "Header row", "none")
    expect(main(page)).to_contain_text("1 row with no target left out")


def test_a_cell_edited_in_place_changes_the_tree(visit):
    page = visit("data?data=lihang_8_2&max_depth=0")
    box = page.locator("[data-testid=stDataFrame]").bounding_box()
    page.mouse.dblclick(box["x"] + 0.8 * box["width"], box["y"] + 52)
    page.locator("#portal input").fill("105.56")
    page.keyboard.press("Enter")
    expect(page.get_by_role("button", name="Restore the table").first).to_be_visible()
    go_to(page, "Tree")
    expect(panel(page, "tree")).to_contain_text("17.31")


def test_awkward_text_is_shown_as_typed_and_fits_its_box(visit):
    for names in (AWKWARD[:6], AWKWARD[6:12], [*AWKWARD[12:], "客户最近三个月的平均消费金额"]):
        page = visit("data")
        frame = pd.DataFrame({names[2] + "1": names * 2, names[4] + "2": names * 2})
        upload(page, "<i>*odd*.csv", frame.to_parquet())
        expect(main(page).get_by_role("heading")).to_have_text(re.compile("<\u2060?i>\u2060?\\*odd\\*.csv"))
        choose(page, "Method", "ID3")
        go_to(page, "Tree")
        drawn = page.locator(".stage .node").evaluate_all(
            "ns => ns.map(n => [...n.querySelectorAll('text')].map(t => t.textContent).join(''))"
        )
        assert set(names) <= set(drawn)
        overflow = page.locator(".stage .node[id^=n]").evaluate_all(
            """ns => ns.filter(n => { const b = n.querySelector('path').getBBox();
                return [...n.querySelectorAll('text')].map(t => t.getBBox())
                    .some(t => t.x < b.x || t.x + t.width > b.x + b.width) }).length"""
        )
        assert overflow == 0
        ticks = page.locator("[data-panel=fit] .xtick text").all_text_contents()
        assert set(names[:5]) <= set(ticks)
        go_to(page, "Predict")
        assert names[2] in page.locator(".st-key-fields").inner_text().replace("\u2060", "")
        assert main(page).locator("img").count() == 0


def test_predicting_exporting_saving_and_opening(visit):
    page = visit("predict?data=penguins")
    field = page.get_by_role("combobox", name="species")
    field.fill("Emperor")
    field.press("Enter")
    expect(panel(page, "says")).to_contain_text("Never seen in training: species")

    tab(page, "A table")
    upload(page, "few.csv", b"species,sex\nGentoo,male\n")
    expect(main(page)).to_contain_text("no column named 'island'")
    head = "note,species,island,bill_length_mm,bill_depth_mm,flipper_length_mm,sex,year\n"
    upload(
        page,
        "new.csv",
        (head + "=1+1,Gentoo,Biscoe,50,15,220,male,2008\nok,Adelie,Dream,,,,female,2008\n").encode(),
    )
    result = pd.read_csv(io.BytesIO(download(page, "Download with predictions")))
    assert result["prediction"][0] > 5000 > result["prediction"][1] and "leaf" in result
    assert not result["note"][0].startswith("=")

    tab(page, "Export")
    page.get_by_text("SQL", exact=True).click()
    press(page, "Check in SQLite")
    expect(main(page)).to_contain_text("agrees with the tree on 344 of 344 rows")

    tab(page, "Save and open")
    saved = download(page, "Save the model")
    other = visit("predict?view=save")
    upload(other, "model.json", saved[:200])
    expect(main(other)).to_contain_text("was not opened")
    upload(other, "model.json", saved)
    expect(panel(other, "says")).to_contain_text("body_mass_g =")
    expect(panel(other, "tree")).to_contain_text("Gentoo")


COUNTING_SERVER = """
import pathlib, sys, threading, time, weakref
from streamlit.runtime import Runtime
from explorer.engine.table import Table
from explorer.ui import housekeeping, server, uploads
from explorer.views.labels import abridged
housekeeping.GRACE_SECONDS, port, count, alive = 2, sys.argv[1], pathlib.Path(sys.argv[2]), weakref.WeakSet()
for kind in (Table, uploads.Upload):
    kind.__init__ = lambda self, *a, init=kind.__init__, **k: init(self, *a, **k) or alive.add(self)
def tell():
    while not time.sleep(0.1):
        files = Runtime.instance().uploaded_file_mgr.file_storage.values() if Runtime.exists() else []
        count.write_text(str(len(alive) + sum(map(len, list(files))) + bool(abridged.cache_info().currsize)))
threading.Thread(target=tell, daemon=True).start()
server.main(["--no-browser", "--port", port])
"""


def test_an_upload_is_freed_once_its_visitor_has_left(browser, tmp_path):
    port, count = live.free_port(), tmp_path / "count"

    def comes_to(wanted):
        return any(count.read_text() == wanted or time.sleep(0.1) for _ in range(300))

    with live.running([sys.executable, "-c", COUNTING_SERVER, str(port), str(count)], port) as server:
        page = live.new_page(browser)
        page.goto(f"{server.url}tree?data=upload")
        upload(page, "houses.csv", HOUSES.encode())
        download(page, "Download DOT")
        assert comes_to("4")  # the file, its training and test tables, and its names
        page.context.close()
        assert comes_to("0"), count.read_text()
