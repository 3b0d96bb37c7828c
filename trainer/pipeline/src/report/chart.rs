//! Lays out a line chart of shares, for the page to draw as SVG.

/// The plot's edges in the SVG's own units, which `chart.html` shares.
const LEFT: f64 = 48.0;
const RIGHT: f64 = 432.0;
const TOP: f64 = 16.0;
const BOTTOM: f64 = 216.0;

/// Positions along the horizontal axis run from 0 to 1, as do the shares.
#[derive(Default)]
pub(super) struct Chart {
    pub axis: &'static str,
    /// Each line's name and points.
    pub series: Vec<(&'static str, Vec<(i32, i32)>)>,
    pub ticks: Vec<Mark>,
    pub grid: Vec<Mark>,
    /// A vertical line for the model as it is.
    pub marker: Option<Mark>,
    pub has_dots: bool,
}

/// A place on an axis, and its label.
type Mark = (i32, String);

impl Chart {
    /// A chart whose vertical axis ends at 100%, and starts at a round share below all the data.
    pub(super) fn new(axis: &'static str, series: &[(&'static str, Vec<(f64, f64)>)]) -> Self {
        let points = series.iter().flat_map(|(_, points)| points);
        let lowest = points.map(|&(_, share)| share).fold(1.0, f64::min);
        let floor = [0.8, 0.6, 0.2].into_iter().find(|&floor| floor <= lowest);
        let floor = floor.unwrap_or(0.0);
        let y =
            |share: f64| (BOTTOM - (share - floor) / (1.0 - floor) * (BOTTOM - TOP)).round() as i32;
        let grid = (0..=4).map(|step| floor + (1.0 - floor) * f64::from(step) / 4.0);
        let grid = grid.map(|share| (y(share), format!("{:.0}%", 100.0 * share)));
        let place = |&(position, share): &(f64, f64)| (x(position), y(share));
        let series = series.iter().filter(|(_, points)| !points.is_empty());
        let series = series.map(|(name, points)| (*name, points.iter().map(place).collect()));
        Self {
            axis,
            series: series.collect(),
            grid: grid.collect(),
            ..Self::default()
        }
    }
}

/// Where a position lies on the horizontal axis.
pub(super) fn x(position: f64) -> i32 {
    (LEFT + position.clamp(0.0, 1.0) * (RIGHT - LEFT)).round() as i32
}
