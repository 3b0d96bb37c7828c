//! Accuracy against the word window, as SVG.

use std::ops::RangeInclusive;

pub(super) const WINDOWS: RangeInclusive<u32> = 2..=8;

const COLOURS: [&str; 2] = ["#0b62a4", "#b3480b"];
const GRID_STEP: f64 = 5.0;

/// Each curve is a name, and a percentage for each of [`WINDOWS`].
pub(super) fn svg(curves: &[(&str, Vec<f64>)]) -> String {
    let values = || {
        curves
            .iter()
            .flat_map(|(_, curve)| curve.iter().map(|value| value / GRID_STEP))
    };
    let lowest = values().fold(100.0 / GRID_STEP, f64::min).floor();
    let highest = values().fold(lowest, f64::max).floor() + 1.0;
    let x = |window: u32| 70 + 60 * (window - WINDOWS.start());
    let y = |percent: f64| 250.0 - 210.0 * (percent / GRID_STEP - lowest) / (highest - lowest);

    let mut lines = vec![
        r#"<svg xmlns="http://www.w3.org/2000/svg" width="560" height="305" font-family="sans-serif" font-size="13">"#.to_owned(),
        r#"<rect width="100%" height="100%" fill="white"/>"#.into(),
        r#"<text x="20" y="22">Test accuracy of HCNN-E, %</text>"#.into(),
        r#"<text x="250" y="294" text-anchor="middle">Word window</text>"#.into(),
    ];
    for step in lowest as u32..=highest as u32 {
        let percent = f64::from(step) * GRID_STEP;
        let y = y(percent);
        lines.push(format!(r##"<path d="M55 {y:.1}H435" stroke="#ddd"/>"##));
        lines.push(format!(
            r#"<text x="48" y="{y:.1}" dy="4" text-anchor="end">{percent}</text>"#
        ));
    }
    for window in WINDOWS {
        let x = x(window);
        lines.push(format!(
            r#"<text x="{x}" y="272" text-anchor="middle">{window}</text>"#
        ));
    }
    for ((name, curve), colour) in curves.iter().zip(COLOURS) {
        let mut points = String::new();
        for (window, &percent) in WINDOWS.zip(curve) {
            let (x, y) = (x(window), y(percent));
            points += &format!("{x},{y:.1} ");
            lines.push(format!(
                r#"<circle cx="{x}" cy="{y:.1}" r="3.5" fill="{colour}"/>"#
            ));
            if window == *WINDOWS.end() {
                lines.push(format!(
                    r#"<text x="442" y="{y:.1}" dy="4" fill="{colour}">{name}</text>"#
                ));
            }
        }
        lines.push(format!(
            r#"<polyline points="{points}" fill="none" stroke="{colour}" stroke-width="2"/>"#
        ));
    }
    lines.join("\n") + "\n</svg>\n"
}
