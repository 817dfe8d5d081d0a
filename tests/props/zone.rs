use microtween::props::{Area, Crossing, PropError, Zone};

#[test]
fn noise_at_the_edge_gives_one_entry_and_one_exit() {
    let mut rng = fastrand::Rng::with_seed(1);
    let mut zone = Zone::<1>::within(1000, 100);
    let walk = (500..1500).rev().chain(500..1500);
    let crossings: Vec<_> = walk
        .filter_map(|mm| zone.observe_distance(0, mm + rng.u32(..90)).unwrap())
        .collect();
    assert_eq!(crossings, [Crossing::Entered, Crossing::Left]);
}

#[test]
fn it_is_occupied_until_the_last_visitor_leaves() {
    let mut zone = Zone::<3>::new(Area::cuboid([100, 100, 0], [-100, -100, 0]), 10);
    for visitor in [1, 2, 3, 3] {
        zone.observe_position(visitor, [100, -100, 0]).unwrap();
    }
    assert_eq!(zone.count(), 3);
    assert_eq!(zone.observe_position(1, [106, 108, 0]), Ok(None));
    assert_eq!(
        zone.observe_position(1, [107, 108, 0]),
        Ok(Some(Crossing::Left))
    );
    assert_eq!(zone.remove(3), Some(Crossing::Left));
    assert_eq!(zone.remove(3), None);
    assert_eq!(zone.visitors().collect::<Vec<_>>(), [2]);
    zone.clear();
    assert!(!zone.is_occupied());
}

#[test]
fn a_full_zone_refuses_a_newcomer_until_there_is_room() {
    let mut zone = Zone::<1>::within(10, 0);
    zone.observe_distance(1, 5).unwrap();
    assert_eq!(zone.observe_distance(2, 50), Ok(None));
    assert_eq!(zone.observe_distance(2, 5), Err(PropError::Full));
    zone.observe_distance(1, 11).unwrap();
    assert_eq!(zone.observe_distance(2, 5), Ok(Some(Crossing::Entered)));
}

#[test]
fn far_corners_of_space_do_not_wrap_into_the_area() {
    let area = Area::sphere([i32::MIN; 3], u32::MAX);
    assert!(area.contains([i32::MAX, i32::MIN, i32::MIN]));
    assert!(!area.contains([i32::MAX; 3]));
}
