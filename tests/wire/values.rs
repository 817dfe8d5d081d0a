//! Each value type's code and bytes.

use std::fmt::Debug;

use microtween::wire::{Packet, ValueType, WireValue};
use microtween::{Angle, Channel};

use crate::{hex, packet, record, rewritten};

fn assert_type(value_type: ValueType, code: &str, bytes: &str) {
    let packet = packet(&record(8, &format!("07 {code} {bytes}")));
    let channels: Vec<_> = Packet::parse(&packet).unwrap().channels().collect();
    assert_eq!(channels, [(Channel::new(7), value_type)], "{code}");
    assert_eq!(rewritten(&packet), packet);
}

fn assert_travels<T: WireValue + PartialEq + Debug>(value: T, code: &str, bytes: &str) {
    assert_type(T::TYPE, code, bytes);
    let mut written = vec![0xaa; T::TYPE.size_bytes()];
    value.write(&mut written);
    assert_eq!(written, hex(bytes));
    assert_eq!(T::read(&written), Some(value));
    assert_eq!(T::read(&written[1..]), None);
    assert_eq!(T::read(&[&written[..], &[0]].concat()), None);
}

#[test]
fn scalars_are_little_endian() {
    assert_travels(200_u8, "00", "c8");
    assert_travels(-2_i8, "01", "fe");
    assert_travels(1500_u16, "02", "dc05");
    assert_travels(-100_i16, "03", "9cff");
    assert_travels(0x8102_0304_u32, "04", "04030281");
    assert_travels(-256_i32, "05", "00ffffff");
    assert_travels(-1.5_f32, "06", "0000c0bf");
    assert_travels(true, "07", "01");
    assert_travels(Angle::from_degrees(90), "08", "0040");
    assert_eq!(bool::read(&[2]), None);
}

#[test]
fn an_array_of_scalars_is_spelled_out() {
    assert_travels([1_u8, 2, 3], "0f 10 03", "01 02 03");
    assert_travels([1_i16, -1], "0f 13 04", "0100 ffff");
}

#[test]
fn a_richer_type_goes_by_a_hash() {
    assert_travels((1500_u16, -1_i8), "0f e64d 03", "dc05 ff");
    assert_travels([[1_u8, 2, 3], [4, 5, 6]], "0f c554 06", "010203 040506");
}

#[test]
fn an_application_s_own_type_goes_by_its_id() {
    assert_type(ValueType::custom::<(u16, i8)>(5), "0f 8502 03", "dc05 ff");
}

#[cfg(feature = "rgb")]
#[test]
fn colours_have_containers_2_and_3() {
    assert_travels(rgb::Rgb::new(1_u8, 2, 3), "0f 20 03", "01 02 03");
    let pairs = rgb::Rgb::new([1_u8, 2], [3, 4], [5, 6]);
    assert_travels(pairs, "0f fa6c 06", "0102 0304 0506");
    assert_travels(
        rgb::Rgba::new(1_u16, 2, 3, 4),
        "0f 32 08",
        "0100 0200 0300 0400",
    );
}

#[cfg(feature = "micromath")]
#[test]
fn geometry_has_containers_4_to_6() {
    use micromath::Quaternion;
    use micromath::vector::{Vector2d, Vector3d};

    let (position, turn) = (
        Vector3d {
            x: 1.0_f32,
            y: 2.0,
            z: -1.5,
        },
        Quaternion::new(0.0, 1.0, 0.0, 0.0),
    );
    let (position_bytes, turn_bytes) = (
        "0000803f 00000040 0000c0bf",
        "00000000 0000803f 00000000 00000000",
    );
    assert_travels(Vector2d { x: 1_i8, y: -1 }, "0f 41 02", "01 ff");
    assert_travels(position, "0f 46 0c", position_bytes);
    assert_travels(turn, "0f 56 10", turn_bytes);
    let pose = microtween::Pose::new(position, turn);
    assert_travels(pose, "0f 66 1c", &[position_bytes, turn_bytes].concat());
}
