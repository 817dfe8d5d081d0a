//! The curves in `f64`, straight from their published formulas.

use std::f64::consts::{PI, TAU};

use microtween::{Direction, Ease, Style};

pub fn standard_curves() -> impl Iterator<Item = (Style, Direction, Ease)> {
    Style::ALL.iter().flat_map(|&style| {
        Direction::ALL
            .iter()
            .map(move |&direction| (style, direction, Ease::new(style, direction)))
    })
}

pub fn standard(style: Style, direction: Direction, t: f64) -> f64 {
    directed(direction, t, |t| match style {
        Style::Linear => t,
        Style::Quad => t.powi(2),
        Style::Cubic => t.powi(3),
        Style::Quart => t.powi(4),
        Style::Quint => t.powi(5),
        Style::Sine => 1.0 - (PI * t / 2.0).cos(),
        Style::Exponential => (10.0 * (t - 1.0)).exp2(),
        Style::Circular => 1.0 - ((1.0 - t) * (1.0 + t)).sqrt(),
        Style::Back => back(1.70158, t),
        Style::Elastic => elastic(4.0 / 13.0, t),
        Style::Bounce => 1.0 - penner_bounce(1.0 - t),
        other => panic!("no reference for {other:?}"),
    })
}

pub fn directed(direction: Direction, t: f64, ease_in: impl Fn(f64) -> f64) -> f64 {
    if t <= 0.0 || t >= 1.0 {
        return t.clamp(0.0, 1.0);
    }
    match direction {
        Direction::In => ease_in(t),
        Direction::Out => 1.0 - ease_in(1.0 - t),
        Direction::InOut if t < 0.5 => ease_in(2.0 * t) / 2.0,
        Direction::InOut => 1.0 - ease_in(2.0 - 2.0 * t) / 2.0,
    }
}

pub fn back(s: f64, t: f64) -> f64 {
    t * t * ((s + 1.0) * t - s)
}

pub fn elastic(period: f64, t: f64) -> f64 {
    (10.0 * (t - 1.0)).exp2() * (TAU * (t - 1.0) / period).cos()
}

fn penner_bounce(t: f64) -> f64 {
    let arc = |centre: f64, floor: f64| 7.5625 * (t - centre / 2.75).powi(2) + floor;
    match t * 2.75 {
        ..1.0 => arc(0.0, 0.0),
        1.0..2.0 => arc(1.5, 0.75),
        2.0..2.5 => arc(2.25, 0.9375),
        _ => arc(2.625, 0.984375),
    }
}

/// A ball dropped from 1 under a gravity of 2, played backwards.
pub fn bounce(height: f64, t: f64) -> f64 {
    let speeds = [1, 2, 3].map(|n| 2.0 * height.sqrt().powi(n));
    let mut clock = (1.0 - t) * (1.0 + speeds.iter().sum::<f64>());
    if clock <= 1.0 {
        return 1.0 - clock * clock;
    }
    clock -= 1.0;
    for speed in speeds {
        if clock <= speed {
            return clock * (speed - clock);
        }
        clock -= speed;
    }
    0.0
}

pub fn bezier([x1, y1, x2, y2]: [f64; 4], t: f64) -> f64 {
    let blend = |a: f64, b: f64, s: f64| 3.0 * s * (1.0 - s) * (a * (1.0 - s) + b * s) + s.powi(3);
    let (mut low, mut high) = (0.0, 1.0);
    for _ in 0..50 {
        let middle = (low + high) / 2.0;
        *(if blend(x1, x2, middle) < t {
            &mut low
        } else {
            &mut high
        }) = middle;
    }
    blend(y1, y2, low)
}
