//! Accuracy against size, as SVG.

const COLOURS: [&str; 4] = ["#b3480b", "#8a6d00", "#555", "#0b62a4"];
const TICKS: [(f64, &str); 6] = [
    (32.0, "32 KiB"),
    (128.0, "128 KiB"),
    (512.0, "512 KiB"),
    (2048.0, "2 MiB"),
    (8192.0, "8 MiB"),
    (32768.0, "32 MiB"),
];

/// Each curve is a name, and points of KiB and percent.
pub(super) fn svg(title: &str, curves: &[(&str, Vec<(f64, f64)>)]) -> String {
    let x = |kib: f64| 90.0 + 42.0 * (kib / TICKS[0].0).log2();
    let y = |percent: f64| 270.0 - 2.9 * percent;
    let mut lines = vec![
        r#"<svg xmlns="http://www.w3.org/2000/svg" width="620" height="305" font-family="sans-serif" font-size="13">"#.to_owned(),
        r#"<rect width="100%" height="100%" fill="white"/>"#.into(),
        format!(r#"<text x="20" y="22">{title}</text>"#),
    ];
    for percent in (0..=80).step_by(20) {
        let y = y(percent.into());
        lines.push(format!(
            r##"<path d="M55 {y:.1}H600" stroke="#ddd"/><text x="48" y="{y:.1}" dy="4" text-anchor="end">{percent}</text>"##
        ));
    }
    for (kib, name) in TICKS {
        let x = x(kib);
        lines.push(format!(
            r#"<text x="{x:.1}" y="292" text-anchor="middle">{name}</text>"#
        ));
    }
    for ((name, curve), colour) in curves.iter().zip(COLOURS) {
        let (mut points, mut label) = (String::new(), String::new());
        for (x, y) in curve.iter().map(|&(kib, percent)| (x(kib), y(percent))) {
            points += &format!("{x:.1},{y:.1} ");
            label = format!(
                r#"<text x="{x:.1}" y="{y:.1}" dx="8" dy="4" fill="{colour}">{name}</text>"#
            );
            lines.push(format!(
                r#"<circle cx="{x:.1}" cy="{y:.1}" r="3.5" fill="{colour}"/>"#
            ));
        }
        lines.push(format!(
            r#"<polyline points="{points}" fill="none" stroke="{colour}" stroke-width="2"/>{label}"#
        ));
    }
    lines.join("\n") + "\n</svg>\n"
}
