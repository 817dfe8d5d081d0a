//! Who may change a channel, and what happens when they go.

use microtween::props::{Door, DoorConfig, DoorState, Leaf};
use microtween::sync::{Link, NodeConfig, NodeEvent, SyncError};
use microtween::{Channel, Ease};

use crate::medium::{HOSTILE, PERFECT, UART};
use crate::world::{TURRET, World, id};
use crate::{DOOR, KEY, count, crowd, linear, pair};

fn owners(world: &World) -> Vec<Option<u16>> {
    let owner = |index: usize| world.boards[index].node.owner(DOOR).map(|id| id.get() - 1);
    (0..world.boards.len()).map(owner).collect()
}

#[test]
fn only_the_owner_may_start_a_channel() {
    let mut world = pair();
    world.set(0, DOOR, 5);
    world.run_ms(10);
    let board = world.board(1);
    let refused = board.pool.start(DOOR, 9, linear(1), board.now);
    assert_eq!(refused, Err(microtween::Error::NotOwner));
    assert_eq!(board.own(DOOR), Err(SyncError::Owned(id(0))));
    assert_eq!(board.release(DOOR), Err(SyncError::NotOwner));
    assert_eq!(board.own(Channel::new(999)), Err(SyncError::UnknownChannel));
    assert_eq!(
        count!(board.events, NodeEvent::OwnerChanged { owner, .. } if *owner == Some(id(0))),
        1
    );
    let listener = world.join(|config| config.link(Link::ListenOnly));
    assert_eq!(world.board(listener).own(DOOR), Err(SyncError::CannotSend));
}

#[test]
fn of_two_claims_at_once_the_lower_id_wins_everywhere() {
    let mut world = crowd(3);
    world.set(2, DOOR, 222);
    world.set(1, DOOR, 111);
    world.run_ms(10);
    assert_eq!(owners(&world), [Some(1); 3]);
    assert_eq!([0, 1, 2].map(|index| world.value(index, DOOR)), [111; 3]);
    let events = &world.boards[2].events;
    assert_eq!(
        count!(events, NodeEvent::OwnerChanged { owner, .. } if *owner == Some(id(1))),
        1
    );
}

#[test]
fn a_channel_is_taken_over_in_mid_move_with_no_jump_and_can_be_taken_back() {
    let mut world = crowd(3);
    world.start(0, DOOR, 4000, linear(4000));
    world.run_ms(1000);
    world.board(2).take_over(DOOR).unwrap();
    world.run_ms(1000);
    assert_eq!(owners(&world), [Some(2); 3]);
    assert_eq!([0, 1, 2].map(|index| world.value(index, DOOR)), [2000; 3]);
    assert!(world.boards.iter().all(|it| it.pool_events.is_empty()));
    world.board(2).release(DOOR).unwrap();
    world.run_ms(10);
    world.set(0, DOOR, 7);
    world.run_ms(10);
    assert_eq!(
        (owners(&world), world.value(2, DOOR)),
        (vec![Some(0); 3], 7)
    );
}

#[test]
fn a_released_motion_runs_to_its_end_for_those_who_join_after_its_owner_has_left() {
    let mut world = pair();
    world.start(0, DOOR, 10_000, linear(10_000));
    world.run_ms(100);
    world.board(0).leave();
    world.run_ms(900);
    assert!(world.boards[0].node.has_left());
    assert_eq!(world.board(0).own(DOOR), Err(SyncError::CannotSend));
    let events = &world.boards[1].events;
    assert_eq!(count!(events, NodeEvent::PeerLeft { .. }), 1);
    assert_eq!(count!(events, NodeEvent::OwnerLost { .. }), 0);
    assert!(world.capture(0, 2000).is_empty());

    let joiner = world.join(|config| config);
    world.make_exact(joiner);
    world.run_ms(2000);
    assert_eq!(owners(&world), [None; 3]);
    assert_eq!([1, joiner].map(|index| world.value(index, DOOR)), [5000; 2]);
}

#[test]
fn when_an_owner_falls_silent_each_board_holds_or_goes_to_its_safe_value() {
    let mut world = crowd(3);
    world.set(0, DOOR, 900);
    world.run_ms(2000);
    world.boards[0].is_on = false;
    world.run_ms(4900);
    assert_eq!(
        count!(world.boards[1].events, NodeEvent::OwnerLost { .. }),
        0
    );
    world.run_ms(1100);
    for index in [1, 2] {
        let events = &world.boards[index].events;
        assert_eq!(
            count!(events, NodeEvent::OwnerLost { channel: DOOR, owner, .. } if *owner == id(0)),
            1
        );
    }
    let board = world.board(1);
    board.pool.start(DOOR, 100, linear(500), board.now).unwrap();
    world.run_ms(20_000);
    assert_eq!([1, 2].map(|index| world.value(index, DOOR)), [100, 900]);

    world.boards[0].is_on = true;
    world.run_ms(3000);
    assert_eq!(owners(&world), [Some(0); 3]);
    assert_eq!([1, 2].map(|index| world.value(index, DOOR)), [900, 900]);
}

#[test]
fn loss_alone_does_not_lose_an_owner() {
    let mut world = World::<8>::new(1, HOSTILE, 3);
    world.set(0, DOOR, 900);
    world.run_ms(3_600_000);
    for board in &world.boards {
        assert_eq!(count!(board.events, NodeEvent::OwnerLost { .. }), 0);
    }
}

#[test]
fn a_restarted_owner_can_go_on_from_where_the_others_have_its_channel() {
    for seed in 0..100 {
        let mut world = World::<8>::configured(seed, UART, 2, |_, config| {
            if seed % 2 == 0 {
                config.key(KEY)
            } else {
                config
            }
        });
        world.start(0, DOOR, 4000, linear(4000));
        world.run_ms(1000);
        world.restart(0);
        assert!(!world.boards[0].node.is_in_step(DOOR));
        let waited_ms = (1..700).find(|_| {
            world.run_ms(1);
            let board = world.board(0);
            board.node.is_caught_up(board.now)
        });
        assert!(world.boards[0].node.is_in_step(DOOR), "seed {seed}");
        world.board(0).own(DOOR).unwrap();
        world.run_ms(1000 - waited_ms.unwrap());
        assert!(
            [0, 1]
                .iter()
                .all(|&it| world.value(it, DOOR).abs_diff(2000) <= 4)
        );
    }
}

#[test]
fn a_spectator_never_speaks_for_a_channel() {
    let mut world = World::<8>::configured(1, PERFECT, 2, |_, config| config.spectator());
    world.set(0, DOOR, 900);
    world.run_ms(1000);
    world.boards[0].is_on = false;
    world.run_ms(10_000);
    let joiner = world.join(|config| config);
    world.run_ms(3000);
    assert_eq!([1, joiner].map(|index| world.value(index, DOOR)), [900, 0]);
}

#[test]
fn a_channel_that_its_owner_removes_is_nobodys() {
    let mut world = pair();
    world.set(0, DOOR, 900);
    world.run_ms(1000);
    let board = world.board(0);
    board.pool.remove(DOOR, board.now).unwrap();
    world.run_ms(10);
    assert_eq!((owners(&world), world.value(1, DOOR)), (vec![None; 2], 900));
    assert_eq!(
        count!(
            world.boards[0].events,
            NodeEvent::OwnerChanged { owner: None, .. }
        ),
        1
    );
}

#[test]
fn a_hold_outranks_the_network_until_it_is_released() {
    let mut world = pair();
    world.set(0, DOOR, 900);
    world.run_ms(10);
    let board = world.board(1);
    board.pool.hold(DOOR).unwrap();
    board.pool.set(DOOR, 5, board.now).unwrap();
    world.start(0, DOOR, 10_900, linear(10_000));
    world.run_ms(5000);
    assert_eq!([0, 1].map(|index| world.value(index, DOOR)), [5900, 5]);
    world.board(1).pool.release_hold(DOOR).unwrap();
    world.run_ms(100);
    assert_eq!([0, 1].map(|index| world.value(index, DOOR)), [6000, 6000]);
}

#[test]
fn no_remote_command_closes_a_blocked_door() {
    const LEAF: Channel = Channel::new(50);
    const CONFIG: DoorConfig<1> = DoorConfig::single(Leaf::new(LEAF, 1000, 2000))
        .opening(1000, Ease::LINEAR)
        .closing(1000, Ease::LINEAR)
        .close_after_ms(500);
    let mut world = pair();
    let mut door = Door::new(CONFIG, &mut world.board(1).pool).unwrap();
    world.board(0).pool.insert(LEAF, 2000).unwrap();
    let run = |world: &mut World, door: &mut Door<1>, millis: u64| -> Vec<u16> {
        let tick = |_| {
            world.run_ms(10);
            let board = world.board(1);
            board.tick();
            door.update(&mut board.pool, board.now).unwrap();
            door.positions()[0]
        };
        (0..millis / 10).map(tick).collect()
    };
    world.start(0, LEAF, 1000, linear(1000));
    assert_eq!(run(&mut world, &mut door, 300).last(), Some(&1700));
    door.set_blocked(true);
    let mut positions = run(&mut world, &mut door, 100);
    for _ in 0..10 {
        world.set(0, LEAF, 1500);
        world.start(0, LEAF, 1000, linear(200));
        positions.extend(run(&mut world, &mut door, 300));
    }
    assert!(positions.is_sorted());
    assert_eq!(
        (positions.last(), door.state()),
        (Some(&2000), DoorState::Blocked)
    );
    door.set_blocked(false);
    run(&mut world, &mut door, 2000);
    assert_eq!(door.state(), DoorState::Closed);
}

#[test]
fn a_visitor_that_takes_a_channel_changes_it_and_leaves_at_once_is_obeyed() {
    for key in [false, true] {
        let configure = |config: NodeConfig| if key { config.key(KEY) } else { config };
        let mut world = World::<8>::configured(1, PERFECT, 2, |_, config| configure(config));
        world.set(0, DOOR, 1);
        world.run_ms(3000);
        let visitor = world.join(configure);
        world.run_ms(500);
        world.board(visitor).take_over(DOOR).unwrap();
        world.set(visitor, DOOR, 2);
        world.board(visitor).leave();
        // Its first packets are lost.
        world.boards[visitor].side = 1;
        world.run_ms(100);
        world.boards[visitor].side = 0;
        world.run_ms(1900);
        assert!(world.boards[visitor].node.has_left());
        assert_eq!(owners(&world), [None; 3]);
        assert_eq!([0, 1].map(|index| world.value(index, DOOR)), [2, 2]);
    }
}

#[test]
fn a_board_whose_greetings_are_lost_does_not_think_that_it_is_caught_up() {
    let mut world = pair();
    world.set(0, DOOR, 900);
    world.run_ms(1000);
    let joiner = world.join(|config| config);
    world.boards[joiner].side = 1;
    world.run_ms(400);
    world.boards[joiner].side = 0;
    for _ in 0..300 {
        let board = world.board(joiner);
        assert!(board.value(DOOR) == 900 || !board.node.is_caught_up(board.now));
        world.run_ms(1);
    }
    let board = world.board(joiner);
    assert!(board.node.is_caught_up(board.now));
}

#[test]
fn a_call_about_one_channel_needs_only_that_channels_pool() {
    let mut world = pair();
    let board = world.board(0);
    board.node.own(&mut board.pool, DOOR, board.now).unwrap();
    board.pool.set(DOOR, 900, board.now).unwrap();
    board
        .node
        .own(&mut board.objects, TURRET, board.now)
        .unwrap();
    board
        .node
        .release(&mut board.objects, TURRET, board.now)
        .unwrap();
    world.run_ms(10);
    assert_eq!(
        (owners(&world), world.value(1, DOOR)),
        (vec![Some(0); 2], 900)
    );
}
