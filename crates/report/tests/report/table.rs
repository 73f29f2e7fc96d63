use noteshift_core::Interval;
use noteshift_report::{Cell, Table};

use crate::{AWKWARD, assert_no_commands, assert_stays_text};

fn scores() -> Table {
    Table::new("Scores", ["method", "share", "change"]).with_note("Two runs.").with_rows([
        ["probe".into(), Cell::percent(0.8071, 1), Cell::interval(-0.25, Interval::new(-0.5, 0.125), 1)],
        ["mean, plain".into(), None::<Cell>.into(), Cell::number(-0.001, 1)],
    ])
}

#[test]
fn a_terminal_sets_text_left_and_numbers_right() {
    let expected = "\
Scores
  method       share              change
  ───────────  ─────  ──────────────────
  probe        80.7%  -0.2 (-0.5 to 0.1)
  mean, plain      –                 0.0
  Two runs.";
    assert_eq!(scores().terminal(), expected);
}

#[test]
fn markdown_is_a_github_table() {
    let expected = "\
**Scores**

| method | share | change |
|---|--:|--:|
| probe | 80.7% | -0.2 (-0.5 to 0.1) |
| mean, plain | – | 0.0 |

Two runs.";
    assert_eq!(scores().markdown(), expected);
}

#[test]
fn csv_has_whole_numbers_and_a_column_for_each() {
    let expected =
        "method,share,change,change low,change high\nprobe,0.8071,-0.25,-0.5,0.125\n\"mean, plain\",,-0.001,,\n";
    assert_eq!(scores().csv(), expected);
}

#[test]
fn csv_text_cannot_be_a_formula() {
    let rows = ["=1+1", "+A1", "-1+1", "-1", "＝1", "@SUM(A1)", "\t=1", "a\n=1"].map(|text| [Cell::from(text)]);
    assert_eq!(
        Table::new("", ["=name"]).with_rows(rows).csv(),
        "'=name\n'=1+1\n'+A1\n'-1+1\n-1\n'＝1\n'@SUM(A1)\n'=1\na =1\n"
    );
}

#[test]
fn uneven_rows_lose_nothing() {
    let table = Table::new("", ["a"]).with_rows([vec![], vec![1.into(), 2.into()]]);
    assert_eq!(table.csv(), "a,\n,\n1,2\n");
}

#[test]
fn users_text_stays_text() {
    let table = Table::new(AWKWARD, [AWKWARD]).with_note(AWKWARD).with_rows([[Cell::from(AWKWARD)]]);
    assert_stays_text(&table.html());
    [table.terminal(), table.markdown(), table.csv()].iter().for_each(|output| assert_no_commands(output));
    assert_eq!(table.markdown().matches(r#"\</style\>\<script\>"x"\</script\> !\[a\](b)\|"#).count(), 4);
    assert!(!format!("{table:?}").contains("script"));
}
