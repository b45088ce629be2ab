"""The split search page as one would write it plainly: the yardstick for the app's speed."""

import numpy as np
import pandas as pd
import plotly.express as px
import streamlit as st
from sklearn.tree import DecisionTreeRegressor, export_graphviz


@st.cache_data
def staircase(rows: int) -> pd.DataFrame:
    random = np.random.RandomState(0)
    x = random.rand(rows)
    return pd.DataFrame({"x": x, "y": np.floor(5 * x) + 0.2 * random.randn(rows)})


st.set_page_config(layout="wide")
frame = staircase(int(st.query_params.get("rows", 200)))
tol_s = st.sidebar.select_slider(
    "Minimum gain (tolS)", [0.05, 0.1, 0.2, 0.5, 1.0, 2.0, 5.0, 10.0, 20.0, 50.0], 0.1
)
tol_n = st.sidebar.slider("Minimum leaf rows (tolN)", 1, 50, 4)
model = DecisionTreeRegressor(min_samples_leaf=tol_n, min_impurity_decrease=tol_s / len(frame))
model.fit(frame[["x"]], frame["y"])

if st.button("Next", shortcut="Right"):
    st.session_state["node"] = st.session_state.get("node", 0) + 1
node = st.session_state.get("node", 0) % model.tree_.node_count
title = f"Node {node}, tolS {tol_s}."
rows = frame[model.decision_path(frame[["x"]])[:, node].toarray().ravel() > 0].sort_values("x")
residual, left = (rows["y"] - rows["y"].mean()).to_numpy(), np.arange(1, len(rows))
errors = (residual**2).sum() - residual.cumsum()[:-1] ** 2 * (1 / left + 1 / (len(rows) - left))

charts, drawing = st.columns(2)
charts.plotly_chart(px.scatter(rows, "x", "y", title=title, height=300, render_mode="svg"))
curve = pd.DataFrame({"x": rows["x"].to_numpy()[:-1], "error": errors})
charts.plotly_chart(px.line(curve, "x", "error", title=title, height=300, render_mode="svg"))
dot = export_graphviz(model, feature_names=["x"], filled=True).rstrip("}")
drawing.graphviz_chart(f'{dot}{node} [penwidth=4]; label="{title}"}}')
