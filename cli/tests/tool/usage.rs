//! What all the subcommands have in common.

use crate::run::{assert_refused, printed, text, tool};

#[test]
fn a_mistake_gets_one_line_that_names_its_cause() {
    let cases = [
        ("plot sine-in-out --time 1500", "needs a unit, as in 1500ms"),
        ("plot sine-in-out --time -1s", "cannot be negative"),
        ("plot sine-in-out --repeat lots", "0 to 65535, or forever"),
        ("plot sine-in-out --to nan", "expected a number"),
        ("plot sine-in-out --for 0", "at least 1ms"),
        ("plot sine-in-out --output curve.png", "cannot write .png"),
        (
            "plot sine-in-out --output no/such/folder.svg",
            "no/such/folder.svg",
        ),
        ("plot sine-in-out --smooth", "--smooth"),
        ("plot wobble", "wobble"),
        ("plot --flicker mm?a", "position 2"),
        ("plot --flicker mma --full-letter a", "b to z"),
        ("plot", "CURVE"),
        ("decode no-such-capture", "cannot read no-such-capture"),
        ("decode", "the input is empty"),
        ("decode --hex 20 01 zz", "\"zz\" is not hex"),
        ("polt", "'plot'"),
    ];
    for (arguments, cause) in cases {
        assert_refused(&tool(arguments).output().unwrap(), cause);
    }
}

#[test]
fn a_closed_pipe_ends_the_command_quietly() {
    let cases = [
        "--help",
        "plot --all",
        "plot --all --format svg",
        "plot linear --time 10h --step 1ms --format csv",
        "decode --hex 200100cdabe8030001840702dc05",
    ];
    for arguments in cases {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let output = tool(arguments).stdout(writer).output().unwrap();
        assert_eq!(
            (output.status.code(), text(&output.stderr)),
            (Some(0), String::new()),
            "{arguments}"
        );
    }
}

#[test]
fn it_gives_its_version() {
    assert_eq!(
        printed(&mut tool("--version")).trim(),
        concat!("microtween ", env!("CARGO_PKG_VERSION"))
    );
}
