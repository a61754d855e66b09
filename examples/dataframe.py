"""From a DataFrame of news to a table of specifications: python examples/dataframe.py [MODEL] [OUTPUT.parquet]

Each `# %%` opens a cell, so VS Code and Jupytext also run this file as a notebook.
"""

# %%
import sys

import pandas

import wuku

arguments = [] if "ipykernel" in sys.modules else sys.argv[1:]
model = wuku.load(arguments[0] if arguments else "equipment")

news = pandas.DataFrame(
    {
        "标题": ["国产大型运输机亮相航展", "图片新闻", "F-22战斗机"],
        "正文": [
            "运-20运输机由中国研制，机长47米，2013年1月26日完成首飞。",
            None,
            "该机由美国研制，机长18.9米，于1997年首飞。",
        ],
        "日期": pandas.to_datetime(["2021-09-28", "2021-09-29", "2021-10-08"]),
    },
    index=pandas.Index(["a", "b", "c"], name="article"),
)

# %% A row for each fact, with the index and the other columns of the row that it came from
facts = model.extract_frame(news)
print(facts[["subject", "attribute", "value", "unit", "confidence", "日期"]].to_string())

# %% A row for each thing, from the most confident value of each attribute
print(facts.sort_values("confidence").pivot_table("value", "subject", "attribute", aggfunc="last").to_string())

# %% `low` and `high` hold quantities as numbers, in the attribute's unit
print(facts.query("attribute == '长度' and low > 20")[["subject", "text", "sentence"]].to_string())

# %% The columns are typed, so the frame can be saved as it is
if arguments[1:]:
    facts.to_parquet(arguments[1])

# %% A notebook shows a document with its spans marked
model.extract(news)[0]
