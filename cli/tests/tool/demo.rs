use crate::run::{printed, tool};

/// Each board's part of the row for this time.
fn row<'a>(script: &'a str, time: &str) -> (&'a str, &'a str) {
    let line = script
        .lines()
        .find(|line| line.trim_start().starts_with(&format!("{time} s")))
        .unwrap();
    (&line[9..30], &line[44..65])
}

#[test]
fn with_no_terminal_it_plays_its_script_and_ends_in_step() {
    let script = printed(&mut tool("demo"));
    for (time, state) in [
        ("2.0", "opening"),
        ("3.0", "open"),
        ("4.5", "closing"),
        ("6.0", "blocked"),
        ("10.5", "closed"),
        ("21.0", "closed"),
    ] {
        assert_eq!(
            row(&script, time).0[13..].trim(),
            state,
            "{time} in {script}"
        );
    }
    for time in ["3.0", "10.5", "17.5", "21.0"] {
        assert_eq!(
            row(&script, time).0,
            row(&script, time).1,
            "{time} in {script}"
        );
    }
    // The link is cut, so only the owner opens.
    assert_eq!(
        row(&script, "13.0"),
        ("#          # open    ", "############ closed  ")
    );
    assert!(script.contains("the boards ended in step"), "{script}");
    let worst = script
        .split_once(" ms at worst")
        .unwrap()
        .0
        .rsplit(' ')
        .next()
        .unwrap();
    assert!(worst.parse::<u32>().unwrap() <= 2, "{script}");
    assert_eq!(printed(&mut tool("demo")), script);
}

#[test]
fn a_link_that_loses_everything_leaves_the_boards_out_of_step() {
    let script = printed(&mut tool("demo --loss 100%"));
    assert!(
        row(&script, "3.0").1.starts_with("############"),
        "{script}"
    );
    assert!(script.contains("the boards ended out of step"), "{script}");
}
