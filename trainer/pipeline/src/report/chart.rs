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
    pub series: Vec<Series>,
    pub ticks: Vec<Mark>,
    pub grid: Vec<Mark>,
    /// A vertical line for the model as it is.
    pub marker: Option<Mark>,
    pub has_dots: bool,
}

pub(super) struct Series {
    pub name: &'static str,
    pub points: Vec<(i32, i32)>,
}

pub(super) struct Mark {
    pub at: i32,
    pub label: String,
}

impl Chart {
    /// A chart whose vertical axis ends at 100%, and starts at a round share below all the data.
    pub(super) fn new(axis: &'static str, series: &[(&'static str, Vec<(f64, f64)>)]) -> Self {
        let shares = series
            .iter()
            .flat_map(|(_, points)| points)
            .map(|&(_, share)| share);
        let lowest = shares.fold(1.0, f64::min);
        let floor = [0.8, 0.6, 0.2]
            .into_iter()
            .find(|&floor| floor <= lowest)
            .unwrap_or(0.0);
        let y =
            |share: f64| (BOTTOM - (share - floor) / (1.0 - floor) * (BOTTOM - TOP)).round() as i32;
        let grid = (0..=4).map(|step| floor + (1.0 - floor) * f64::from(step) / 4.0);
        let series =
            series
                .iter()
                .filter(|(_, points)| !points.is_empty())
                .map(|(name, points)| Series {
                    name,
                    points: points
                        .iter()
                        .map(|&(position, share)| (x(position), y(share)))
                        .collect(),
                });
        Self {
            axis,
            series: series.collect(),
            grid: grid
                .map(|share| Mark {
                    at: y(share),
                    label: format!("{:.0}%", 100.0 * share),
                })
                .collect(),
            ..Self::default()
        }
    }
}

impl Mark {
    /// A mark on the horizontal axis.
    pub(super) fn along(position: f64, label: String) -> Self {
        Self {
            at: x(position),
            label,
        }
    }
}

fn x(position: f64) -> i32 {
    (LEFT + position.clamp(0.0, 1.0) * (RIGHT - LEFT)).round() as i32
}
