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
        ("decode", "no bytes to decode"),
        ("decode --hex 20 01 zz", "\"zz\" is not hex"),
        ("demo --loss 0.1", "0% to 100%"),
        ("send set 0 1", "--port"),
        ("send set 0 1 --listen 127.0.0.1:0", "--udp"),
        (
            "send set 0 1 --port no-such-port",
            "cannot open no-such-port",
        ),
        ("send --udp 127.0.0.1 set 0 1", "a host and a port"),
        ("send set 70000 1", "65535"),
        ("send flicker 0 mm?a", "position 2"),
        ("send start 0 1 --time 2", "needs a unit"),
        (
            "send start 0 1 --one-way --port no-such-port",
            "give it with --from",
        ),
        ("send set 0 1 --type u64", "expected one of u8"),
        ("monitor", "--port"),
        (
            "monitor --port no-such-port --listen 127.0.0.1:0",
            "--listen",
        ),
        (
            "monitor --listen 127.0.0.1:0 --key-file no-such-key",
            "no-such-key",
        ),
        (
            "monitor --listen 127.0.0.1:0 --key-file Cargo.toml",
            "32 hex digits",
        ),
        (
            "monitor --listen 127.0.0.1:0 --packet-limit 5",
            "packet limit",
        ),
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
        "demo",
        "monitor --listen 127.0.0.1:0",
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
