"""The comparison as an HTML table, in which a remark or a reason can run the width of its row."""

from html import escape

import pandas as pd

HIGHLIGHT = "rgba(99,102,241,0.22)"
_STYLE = f"""<style>
.ranking {{ overflow-x: auto; }}
.ranking table {{ border-collapse: collapse; width: 100%; font-size: 0.85rem;
  font-variant-numeric: tabular-nums; }}
.ranking th, .ranking td {{ padding: 0.2rem 0.5rem; text-align: right; white-space: nowrap;
  border: 0; }}
.ranking tbody {{ border-top: 1px solid rgba(128,128,128,0.22); }}
.ranking thead th {{ font-weight: 600; }}
.ranking tbody th {{ font-weight: 500; }}
.ranking tr > :nth-child(-n+2) {{ text-align: left; }}
.ranking td[colspan] {{ white-space: normal; text-align: left; opacity: 0.75; }}
.ranking .remark td {{ padding: 0 0.5rem 0.2rem 1.2rem; font-size: 0.78rem; }}
.ranking [data-standing$="best"] {{ background: {HIGHLIGHT}; }}
.ranking [data-standing="within chance"] {{ background: rgba(99,102,241,0.08); }}
.ranking [data-standing="to come"] {{ opacity: 0.55; }}
</style>"""


def ranking_html(table: pd.DataFrame) -> str:
    """From `display.comparison_table`."""
    titles = table.columns[:-1]
    head = "".join(f'<th scope="col">{escape(title)}</th>' for title in titles)
    bodies = []
    for line in table.to_numpy():
        name, standing, *figures, remark = map(escape, line)
        cells = "".join(f"<td>{figure}</td>" for figure in figures)
        if not any(figures):
            cells = f'<td colspan="{len(figures)}">{remark}</td>'
        elif remark:
            cells += f'</tr><tr class="remark"><td colspan="{len(titles)}">{remark}</td>'
        bodies.append(
            f'<tbody data-standing="{standing}"><tr><th scope="row">{name}</th>'
            f"<td>{standing}</td>{cells}</tr></tbody>"
        )
    return (
        f'{_STYLE}<div class="ranking" tabindex="0" role="region" aria-label="Models, best first">'
        f"<table><thead><tr>{head}</tr></thead>{''.join(bodies)}</table></div>"
    )
