//! Running the binary.

use std::io::Write;
use std::path::PathBuf;
use std::process::{Command, Output, Stdio};

/// The command with these arguments, which are separated by spaces.
pub fn tool(arguments: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_microtween"));
    command
        .args(arguments.split_whitespace())
        .env_remove("MICROTWEEN_KEY");
    command
        .stdin(Stdio::null())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped());
    command
}

pub fn with_input(command: &mut Command, input: &[u8]) -> Output {
    let mut child = command.stdin(Stdio::piped()).spawn().unwrap();
    child.stdin.take().unwrap().write_all(input).unwrap();
    child.wait_with_output().unwrap()
}

pub fn text(bytes: &[u8]) -> String {
    String::from_utf8(bytes.to_vec()).unwrap()
}

/// What a run that must succeed prints.
#[track_caller]
pub fn printed(command: &mut Command) -> String {
    let output = command.output().unwrap();
    assert!(
        output.status.success(),
        "{command:?}: {}",
        text(&output.stderr)
    );
    text(&output.stdout)
}

/// Checks that a run failed, with one line that has `cause` in it.
#[track_caller]
pub fn assert_refused(output: &Output, cause: &str) {
    let line = text(&output.stderr);
    assert!(
        matches!(output.status.code(), Some(1 | 2)),
        "{cause}: {output:?}"
    );
    assert!(
        line.starts_with("error: ") && line.lines().count() == 1,
        "{line}"
    );
    assert!(line.contains(cause), "expected {cause:?} in {line}");
}

/// A path for one test's file.
pub fn scratch(name: &str) -> PathBuf {
    PathBuf::from(env!("CARGO_TARGET_TMPDIR")).join(name)
}
