"""Prints the benchmark's rows as Markdown."""

import statistics

from benchmarks.common import ENGINE_PREFIX


def print_table_row(*cells):
    print(f"| {' | '.join(map(str, cells))} |", flush=True)


def print_table_header(*cells):
    print_table_row(*cells)
    print_table_row(*["---"] * len(cells))


def compute_speedup(row):
    return row["peer_ms"] / row["ours_ms"]


def format_missed_marker(row):
    is_missed = row["goal"] and (row["ours"] if "ours" in row else compute_speedup(row)) < row["goal"]
    return " **missed**" if is_missed else ""


def print_tab_table(rows):
    cells = {tuple(row["name"].split(": ")[1:]): row for row in rows}
    measures = list(dict.fromkeys(measure for _, measure in cells))

    def format_cell(row):
        note = f" ({row['note']})" if "note" in row else ""
        return f"{row['ours_ms']:.0f}{note}{format_missed_marker(row)}"

    print_table_header("Tab", *measures)
    for tab in dict.fromkeys(tab for tab, _ in cells):
        print_table_row(tab, *(format_cell(cells[tab, m]) if (tab, m) in cells else "" for m in measures))


def print_report(rows):
    print_table_header("Job", "mlgui", "Peer", "Peer's", "Peer ÷ mlgui", "Goal")
    engine_speedups = []
    tab_rows = []
    for row in rows:
        name = row["name"]
        goal = f"{row['goal'] or ''}{format_missed_marker(row)}"
        if name.startswith("tab: "):
            tab_rows.append(row)
        elif "ours" in row:  # a score, not a time
            print_table_row(name, row["ours"], row["peer"], row["theirs"], "", goal)
        elif row["peer"] is None:
            print_table_row(name, f"{row['ours_ms']:.1f}", "", "", "", "")
        else:
            if name.startswith(ENGINE_PREFIX):
                engine_speedups.append(compute_speedup(row))
            print_table_row(
                name,
                f"{row['ours_ms']:.1f}",
                row["peer"],
                f"{row['peer_ms']:.1f}",
                f"{compute_speedup(row):.2f}",
                goal,
            )
    if engine_speedups:
        print(f"\nEngine, geometric mean: {statistics.geometric_mean(engine_speedups):.1f}")
    if tab_rows:
        print()
        print_tab_table(tab_rows)
