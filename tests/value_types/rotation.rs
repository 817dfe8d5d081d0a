use std::f64::consts::PI;

use fastrand::Rng;
use micromath::Quaternion;
use micromath::vector::{F32x2, F32x3, I16x3};
use microtween::{Fraction, Lerp, Moving, Pose};

use crate::{ONCE_A_SECOND, any_f32, any_fraction, assert_exact_ends_and_no_wobble, share};

fn any_axis(rng: &mut Rng) -> [f64; 3] {
    let axis = [(); 3].map(|()| rng.f64() - 0.5);
    let length = axis.iter().map(|part| part * part).sum::<f64>().sqrt();
    axis.map(|part| part / length)
}

fn about(axis: [f64; 3], radians: f64) -> Quaternion {
    let (sin, cos) = (radians / 2.0).sin_cos();
    let [x, y, z] = axis.map(|part| (part * sin) as f32);
    Quaternion::new(cos as f32, x, y, z)
}

fn any_rotation(rng: &mut Rng) -> Quaternion {
    about(any_axis(rng), rng.f64() * 4.0 * PI)
}

/// In radians, for rotations that are close.
fn apart(a: Quaternion, b: Quaternion) -> f32 {
    2.0 * (a - b).norm().min((a + b).norm()).sqrt()
}

#[test]
fn vectors_rotations_and_poses_have_exact_ends_and_no_wobble() {
    let any_point = |rng: &mut Rng| F32x3 {
        x: any_f32(rng),
        y: any_f32(rng),
        z: any_f32(rng),
    };
    assert_exact_ends_and_no_wobble(any_point);
    assert_exact_ends_and_no_wobble(|rng| I16x3::from((rng.i16(..), rng.i16(..), rng.i16(..))));
    assert_exact_ends_and_no_wobble(any_rotation);
    assert_exact_ends_and_no_wobble(|rng| Pose::new(any_point(rng), any_rotation(rng)));
}

#[test]
fn vectors_move_in_a_straight_line() {
    let (from, to) = (F32x2 { x: 1.0, y: 8.0 }, F32x2 { x: 3.0, y: 0.0 });
    assert_eq!(from.lerp(to, Fraction::HALF), F32x2 { x: 2.0, y: 4.0 });
    assert_eq!(
        from.velocity(to, Fraction::HALF, ONCE_A_SECOND),
        F32x2 { x: 2.0, y: -8.0 }
    );
    let speed = I16x3::from((0, 5, 9)).velocity((10, 5, 0).into(), Fraction::HALF, ONCE_A_SECOND);
    assert_eq!(speed.map(|part| part.per_second()), [10, 0, -9]);
}

#[test]
fn a_rotation_turns_steadily_about_one_axis_the_short_way() {
    let mut rng = Rng::with_seed(5);
    for _ in 0..50_000 {
        let (from, axis, at) = (
            any_rotation(&mut rng),
            any_axis(&mut rng),
            any_fraction(&mut rng),
        );
        let radians = (PI - 1e-4) * [rng.f64(), rng.f64().powi(12), 1.0][rng.usize(..3)];
        let to = about(axis, radians) * from * if rng.bool() { 1.0 } else { -1.0 };

        let error = apart(from.lerp(to, at), about(axis, radians * share(at)) * from);
        assert!(
            error < 2e-6 * at.to_f32().abs().max(1.0),
            "{error} in {radians} at {at:?}"
        );

        let spin = from.velocity(to, at, ONCE_A_SECOND).to_array();
        for (got, axis) in spin.into_iter().zip(axis) {
            assert!((f64::from(got) - axis * radians).abs() < 2e-6);
        }
    }
}

#[test]
fn equal_opposite_and_broken_rotations_stay_unit_length() {
    let turned = about([0.6, 0.0, 0.8], 1.0);
    assert!(apart(turned.lerp(turned * -1.0, Fraction::HALF), turned) < 1e-6);
    for scale in [0.0, 1e-30, 0.97, -1.0, 5.0, f32::MAX, f32::NAN] {
        for other in [turned, Quaternion::new(0.0, 1.0, 0.0, 0.0)] {
            assert!(((turned * scale).lerp(other, Fraction::HALF).norm() - 1.0).abs() < 1e-5);
            assert!(
                other
                    .velocity(turned * scale, Fraction::HALF, ONCE_A_SECOND)
                    .x
                    .is_finite()
            );
        }
    }
}

#[test]
fn a_pose_s_velocity_predicts_how_a_point_on_it_moves() {
    let mut rng = Rng::with_seed(6);
    let any_point = |rng: &mut Rng| F32x3 {
        x: rng.f32(),
        y: rng.f32(),
        z: rng.f32(),
    };
    for _ in 0..2000 {
        let [from, to] = [(); 2].map(|()| Pose::new(any_point(&mut rng), any_rotation(&mut rng)));
        let seat = any_point(&mut rng);
        let [before, now, after] =
            [49, 50, 51].map(|percent| from.lerp(to, Fraction::from_ratio(percent, 100)));
        let seen = (after.transform_point(seat) - before.transform_point(seat)) * 50.0;

        let velocity = from.velocity(to, Fraction::HALF, ONCE_A_SECOND);
        let (w, r) = (
            velocity.angular(),
            now.transform_point(seat) - now.position(),
        );
        let swing = F32x3 {
            x: w.y * r.z - w.z * r.y,
            y: w.z * r.x - w.x * r.z,
            z: w.x * r.y - w.y * r.x,
        };
        let miss = velocity.linear() + swing - seen;
        assert!(
            miss.to_array().iter().all(|part| part.abs() < 2e-3),
            "{miss:?}"
        );
    }
}
