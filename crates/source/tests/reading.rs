use passerby_source::{Source, Table, spreadsheet_safe};

fn table(text: &str) -> Table {
    Table::read(&Source::new("t.csv", text), |name| ["id", "x"].contains(&name)).unwrap()
}

fn xs(text: &str) -> Vec<Option<f64>> {
    let table = table(text);
    table.rows().map(|row| table.number(&row.unwrap(), 1).unwrap()).collect()
}

#[test]
fn a_spreadsheet_export_reads_as_the_clean_file() {
    let clean = xs("id,x\na,1.5\nb,\n");
    assert_eq!(clean, [Some(1.5), None]);
    assert_eq!(xs("The cast, act 1;\r\n\r\nid ; x\r\na; 1,5\r\n;\r\nb;\r\n"), clean);
    assert_eq!(xs("id\tx\na\t1.5\nb\n"), clean);
}

#[test]
fn a_bad_cell_is_reported_at_its_line() {
    let table = table("id,x\r\n\r\na,1\r\nb,NaN\r\nc,\"1,234\"\r\nd,1,5\r\n");
    let lines: Vec<_> =
        table.rows().filter_map(|row| row.and_then(|row| table.number(&row, 1)).err()).map(|p| p.line).collect();
    assert_eq!(lines, [Some(4), Some(5), Some(6)]);
}

#[test]
fn a_misspelt_key_gets_a_suggestion() {
    #[derive(serde::Deserialize, Debug)]
    #[serde(deny_unknown_fields)]
    struct File {
        #[serde(rename = "duration")]
        _duration: Option<f64>,
    }
    let problem = Source::new("s.toml", "\nduraton = 3").toml::<File>().unwrap_err();
    assert_eq!(problem.to_string(), "s.toml:2: unknown key `duraton`\n    | duraton = 3\n    did you mean `duration`?");
}

#[test]
fn a_newer_format_is_refused_by_name() {
    assert!(Source::new("s.toml", "format = 2").check_format(1).unwrap_err().cause.contains("format 2"));
}

#[test]
fn formulas_stay_text() {
    assert_eq!(spreadsheet_safe("=1+1"), "'=1+1");
    assert_eq!(spreadsheet_safe("-1.5"), "-1.5");
}

#[test]
fn all_the_mistakes_of_a_toml_file_are_told_together() {
    #[derive(Debug, serde::Deserialize)]
    #[serde(deny_unknown_fields)]
    #[expect(dead_code, reason = "only its shape matters")]
    struct Item {
        name: String,
        count: Option<u32>,
        #[serde(default)]
        item: Vec<Item>,
    }
    let text = "name = 'all'\ncuont = 1\n[[item]]\nnmae = 'a'\n[[item]]\nname = 'b'\ncount = -1\n[[item]]\nname = 'c'\nsize = 2";
    let problems = Source::new("file", text).toml::<Item>().unwrap_err();
    assert_eq!(problems.0.iter().map(|problem| problem.line.unwrap()).collect::<Vec<_>>(), [2, 4, 7, 10], "{problems}");
}

#[test]
fn a_mark_that_may_separate_thousands_goes_by_the_rest_of_the_file() {
    let first = |text: &str| {
        let table = table(text);
        table.number(&table.rows().next().unwrap().unwrap(), 1).ok().flatten()
    };
    for text in ["id,x\na,1.200", "id;x\na;1,200", "id;x\na;1.200\nb;2.5", "id\tx\na\t1,200\nb\t0,125"] {
        assert_eq!(first(text), Some(1.2), "{text}");
    }
    for text in ["id;x\na;1.200", "id;x\na;1.200\nb;2,5", "id;x\na;1,200\nb;2.5", "id\tx\na\t1,200"] {
        assert_eq!(first(text), None, "{text}");
    }
}
