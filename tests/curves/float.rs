//! The `f32` curves against `f64`. `--nocapture` prints the worst errors.

use microtween::{Direction, Ease, Jump};

use crate::reference;

type Apply = fn(Ease, f32) -> f32;

/// Each module, with its stated bounds for standard curves and for the others.
const MODULES: &[(&str, Apply, f64, f64)] = &[
    #[cfg(feature = "libm")]
    ("libm", microtween::libm_curves::apply, 1e-6, 2e-5),
    #[cfg(feature = "micromath")]
    ("micromath", microtween::micromath_curves::apply, 2e-3, 2e-3),
];

/// An even sweep, and ever closer to the ends and the middle.
fn progresses(steps: u16) -> impl Iterator<Item = f32> {
    let near = (2..40)
        .map(|n| 0.9 * 0.5_f32.powi(n))
        .flat_map(|gap| [gap, 0.5 - gap, 0.5 + gap, 1.0 - gap]);
    (0..=steps)
        .map(move |step| f32::from(step) / f32::from(steps))
        .chain(near)
}

fn worst_error(apply: Apply, ease: Ease, exact: impl Fn(f64) -> f64) -> f64 {
    assert_eq!(
        [-1.0, 0.0, 1.0, f32::INFINITY, f32::NAN].map(|t| apply(ease, t)),
        [0.0, 0.0, 1.0, 1.0, 0.0],
        "{ease}"
    );
    let errors = progresses(4001).map(|t| (f64::from(apply(ease, t)) - exact(t.into())).abs());
    errors.max_by(f64::total_cmp).unwrap()
}

#[test]
fn standard_curves_keep_their_bound() {
    for &(name, apply, bound, _) in MODULES {
        for (style, direction, ease) in reference::standard_curves() {
            let error = worst_error(apply, ease, |t| reference::standard(style, direction, t));
            println!("{name} {ease}: {error:.1e}");
            assert!(error <= bound);
        }
    }
}

#[test]
fn curves_with_parameters_keep_their_bound() {
    for &(name, apply, _, bound) in MODULES {
        let check = |ease: Ease, exact: &dyn Fn(f64) -> f64| {
            let error = worst_error(apply, ease, exact);
            println!("{name} {ease}: {error:.1e}");
            assert!(error <= bound);
        };
        check(Ease::SMOOTHSTEP, &|t| t * t * (3.0 - 2.0 * t));
        check(Ease::SMOOTHERSTEP, &|t| {
            t.powi(3) * (10.0 - 15.0 * t + 6.0 * t * t)
        });
        for &way in Direction::ALL {
            for s in [0.0, 2.5, 30.0] {
                check(Ease::back(way, s as f32).unwrap(), &|t| {
                    reference::directed(way, t, |t| reference::back(s, t))
                });
            }
            for p in [0.05, 0.3, 0.45, 1.0, 4.0] {
                check(Ease::elastic(way, p as f32).unwrap(), &|t| {
                    reference::directed(way, t, |t| reference::elastic(p, t))
                });
            }
            for h in [0.0, 0.05, 0.5, 1.0] {
                check(Ease::bounce(way, h as f32).unwrap(), &|t| {
                    reference::directed(way, t, |t| reference::bounce(h, t))
                });
            }
        }
        for points in [
            [0.25, 0.1, 0.25, 1.0],
            [0.42, 0.0, 1.0, 1.0],
            [0.0, 0.0, 0.58, 1.0],
            [0.42, 0.0, 0.58, 1.0],
            [0.68, -0.6, 0.32, 1.6],
        ] {
            let [x1, y1, x2, y2] = points.map(|point| point as f32);
            check(Ease::cubic_bezier(x1, y1, x2, y2).unwrap(), &|t| {
                reference::bezier(points, t)
            });
        }
    }
}

#[test]
fn any_bezier_is_within_its_bound_of_the_curve_close_by() {
    let mut rng = fastrand::Rng::with_seed(1);
    for _ in 0..300 {
        let [x1, x2] = [(); 2].map(|()| [0, 10_000, rng.i32(0..=10_000)][rng.usize(..3)]);
        let [y1, y2] = [(); 2].map(|()| rng.i32(-65_000..=65_000));
        let points = [x1, y1, x2, y2].map(|point| f64::from(point) / 1e4);
        let [x1, y1, x2, y2] = points.map(|point| point as f32);
        let ease = Ease::cubic_bezier(x1, y1, x2, y2).unwrap();
        for t in progresses(101) {
            let near =
                [-1e-6, 0.0, 1e-6].map(|shift| reference::bezier(points, f64::from(t) + shift));
            for &(name, apply, _, bound) in MODULES {
                let got = f64::from(apply(ease, t));
                let between =
                    near.iter().any(|y| got >= y - bound) && near.iter().any(|y| got <= y + bound);
                assert!(between, "{name} {ease} at {t}: {got}, not {near:?}");
            }
        }
    }
}

#[test]
fn steps_jump_where_css_says() {
    let almost_one = 1.0 - f32::EPSILON / 2.0;
    for &(_, apply, ..) in MODULES {
        for (jump, expected) in [
            (Jump::Start, [0.0, 0.5, 0.5, 1.0, 1.0, 1.0]),
            (Jump::End, [0.0, 0.0, 0.0, 0.5, 0.5, 1.0]),
            (Jump::None, [0.0, 0.0, 0.0, 1.0, 1.0, 1.0]),
            (
                Jump::Both,
                [0.0, 1.0 / 3.0, 1.0 / 3.0, 2.0 / 3.0, 2.0 / 3.0, 1.0],
            ),
        ] {
            let ease = Ease::steps(2, jump).unwrap();
            assert_eq!(
                [f32::NAN, 0.0, 0.49, 0.5, almost_one, 1.0].map(|t| apply(ease, t)),
                expected,
                "{ease}"
            );
        }
    }
}
