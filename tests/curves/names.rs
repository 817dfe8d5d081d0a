//! Curves by name: every spelling, printing, and errors.

use microtween::{Direction, Ease, EaseError, Jump, ParseEaseError, Style};

fn parse(name: &str) -> Ease {
    name.parse()
        .unwrap_or_else(|error| panic!("{name}: {error}"))
}

#[test]
fn a_standard_curve_parses_in_our_spelling_and_roblox_s() {
    for &style in Style::ALL {
        for &direction in Direction::ALL {
            let ours = format!("{style:?}-{direction:?}")
                .replace("InOut", "in-out")
                .to_lowercase();
            for name in [
                ours.replace('-', "_").to_uppercase(),
                format!(" {} \n", ours.replace('-', " ")),
                format!("{style:?}{direction:?}"),
                format!("Enum.EasingStyle.{style:?} {direction:?}"),
                format!("Enum.EasingStyle.{style:?}, Enum.EasingDirection.{direction:?}"),
                ours,
            ] {
                assert_eq!(parse(&name), Ease::new(style, direction), "{name}");
            }
        }
    }
}

#[test]
fn easings_net_names_give_penner_s_curves() {
    use Direction::{In, InOut, Out};
    for (name, ease) in [
        ("easeInSine", Ok(Ease::new(Style::Sine, In))),
        ("easeOutExpo", Ok(Ease::new(Style::Exponential, Out))),
        ("ease-in-out-circ", Ok(Ease::new(Style::Circular, InOut))),
        ("EASE_OUT_BACK", Ok(Ease::new(Style::Back, Out))),
        ("easeInCubic", Ok(Ease::new(Style::Cubic, In))),
        ("easeInElastic", Ease::elastic(In, 0.3)),
        ("easeOutElastic", Ease::elastic(Out, 0.3)),
        ("easeInOutElastic", Ease::elastic(InOut, 0.45)),
        ("easeInOutBack", Ease::back(InOut, 2.594_909_5)),
    ] {
        assert_eq!(Ok(parse(name)), ease, "{name}");
    }
}

#[test]
fn css_gsap_and_short_names_parse() {
    for (name, ease) in [
        ("linear", Ok(Ease::LINEAR)),
        ("none", Ok(Ease::LINEAR)),
        ("Bounce", Ok(Ease::new(Style::Bounce, Direction::Out))),
        ("power4.in", Ok(Ease::new(Style::Quint, Direction::In))),
        ("back.out(1.7)", Ease::back(Direction::Out, 1.7)),
        ("Smooth Step", Ok(Ease::SMOOTHSTEP)),
        ("minimum_jerk", Ok(Ease::SMOOTHERSTEP)),
        ("ease", Ease::cubic_bezier(0.25, 0.1, 0.25, 1.0)),
        ("easeIn", Ease::cubic_bezier(0.42, 0.0, 1.0, 1.0)),
        ("ease out", Ease::cubic_bezier(0.0, 0.0, 0.58, 1.0)),
        ("EASE-IN-OUT", Ease::cubic_bezier(0.42, 0.0, 0.58, 1.0)),
        (
            "cubicBezier( .68,-.6 , +0.32 16e-1 )",
            Ease::cubic_bezier(0.68, -0.6, 0.32, 1.6),
        ),
        (
            "cubic-bezier(0.00005, −0.6, 0.99994999999999, 000000000001)",
            Ease::cubic_bezier(0.0001, -0.6, 0.9999, 1.0),
        ),
        ("step-start", Ease::steps(1, Jump::Start)),
        ("step-end", Ease::steps(1, Jump::End)),
        ("steps(4)", Ease::steps(4, Jump::End)),
        ("steps(4, start)", Ease::steps(4, Jump::Start)),
        ("Steps (4,JUMP_NONE)", Ease::steps(4, Jump::None)),
        ("steps(4 jump-both)", Ease::steps(4, Jump::Both)),
    ] {
        assert_eq!(Ok(parse(name)), ease, "{name}");
    }
}

#[test]
fn a_wrong_name_says_what_is_wrong() {
    use ParseEaseError as E;
    for (name, error) in [
        (" ", E::Empty),
        ("wobble", E::Name),
        ("easeInWobble", E::Name),
        ("easeInQuadOut", E::Name),
        ("é", E::Name),
        ("quad-sideways", E::Direction),
        ("quad-in-out-in", E::Direction),
        ("Enum.EasingStyle.Quad Enum.EasingDirection.", E::Direction),
        ("steps(4", E::Bracket),
        ("back-out(2) x", E::Bracket),
        ("cubic-bezier", E::BezierArguments),
        ("cubic-bezier(0, 0, 1)", E::BezierArguments),
        ("cubic-bezier(0, 0, 1, 1,)", E::BezierArguments),
        ("cubic-bezier(0, 0, 1, 1, 1)", E::BezierArguments),
        ("cubic-bezier(0.1.2, 1, 1)", E::BezierArguments),
        ("steps(2.5)", E::StepsArguments),
        ("steps(3, middle)", E::Jump),
        ("elastic.out(1, 0.3)", E::Parameter),
        ("back-in(NaN)", E::Parameter),
        ("quad-in(2)", E::NeedlessArguments),
        ("cubic-bezier(1.1, 0, 1, 1)", E::Range(EaseError::BezierX)),
        (
            "cubic-bezier(0, -1e99999999999, 1, 1)",
            E::Range(EaseError::BezierY),
        ),
        ("steps(1, jump-none)", E::Range(EaseError::Steps)),
        ("steps(65537)", E::Range(EaseError::Steps)),
        ("back-in(4294.967297)", E::Range(EaseError::Overshoot)),
        ("bounce-out(-0.1)", E::Range(EaseError::Height)),
    ] {
        assert_eq!(name.parse::<Ease>(), Err(error), "{name}");
    }
}

#[test]
fn names_print_as_they_are_usually_written() {
    for name in [
        "linear",
        "exponential-in-out",
        "ease-in",
        "smootherstep",
        "cubic-bezier(0.68, -0.6, 0.0005, 2)",
        "steps(100, jump-none)",
        "back-in(10.000001)",
        "bounce-out(0)",
    ] {
        let ease = parse(name);
        assert_eq!(
            format!("{ease}|{ease:21}|{ease:*^22}|{ease:>23}"),
            format!("{name}|{name:21}|{name:*^22}|{name:>23}")
        );
    }
}

#[test]
fn whatever_is_printed_parses_back() {
    let mut rng = fastrand::Rng::with_seed(1);
    for _ in 0..20_000 {
        let direction = Direction::ALL[rng.usize(..3)];
        let [a, b, c, d] = [(); 4].map(|()| rng.f32());
        let ease = match rng.u8(..6) {
            0 => Ok(Ease::new(*rng.choice(Style::ALL).unwrap(), direction)),
            1 => Ease::cubic_bezier(a, b * 13.0 - 6.5, c, d * 2.0 - 1.0),
            2 => Ease::steps(
                rng.u16(2..=10_000),
                [Jump::Start, Jump::End, Jump::None, Jump::Both][rng.usize(..4)],
            ),
            3 => Ease::back(direction, a * 30.0),
            4 => Ease::elastic(direction, a * 3.9 + 0.05),
            _ => Ease::bounce(direction, a),
        };
        assert_eq!(Ok(parse(&ease.unwrap().to_string())), ease);
    }
}
