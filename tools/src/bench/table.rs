//! Markdown tables, printed a row at a time, and the summaries in their cells.

use anyhow::Result;

use super::steps::Scored;

/// Starts a table. `headings` are separated by bars.
pub(super) fn start(title: &str, headings: &str) {
    let rule = "---|".repeat(headings.split('|').count());
    println!("\n### {title}\n\n| {headings} |\n|{rule}");
}

pub(super) fn row(name: &str, cells: &[String]) {
    println!("| {name} | {} |", cells.join(" | "));
}

pub(super) fn mean(values: &[f64]) -> f64 {
    values.iter().sum::<f64>() / values.len() as f64
}

/// The mean, with the sample standard deviation if there are several values.
pub(super) fn spread(values: &[f64], decimals: usize) -> String {
    let mean = mean(values);
    if values.len() == 1 {
        return format!("{mean:.decimals$}");
    }
    let squares: f64 = values.iter().map(|value| (value - mean).powi(2)).sum();
    let deviation = (squares / (values.len() - 1) as f64).sqrt();
    format!("{mean:.decimals$} ± {deviation:.decimals$}")
}

/// One figure of each seed's model.
pub(super) fn figures(seeds: &[Scored], pointer: &str) -> Result<Vec<f64>> {
    seeds.iter().map(|seed| seed.figure(pointer)).collect()
}

/// The [`spread`] of shares, as percentages.
pub(super) fn percent(shares: &[f64]) -> String {
    let percentages: Vec<_> = shares.iter().map(|share| 100.0 * share).collect();
    spread(&percentages, 1)
}

/// [`percent`] of one figure of each seed's model.
pub(super) fn share(seeds: &[Scored], pointer: &str) -> Result<String> {
    Ok(percent(&figures(seeds, pointer)?))
}

/// The headings for [`outcome`].
pub(super) const OUTCOME: &str = "Accuracy % | Blob KiB | CPU s | Peak MiB";

/// The seeds' accuracy, and the first one's size and usage.
pub(super) fn outcome(seeds: &[Scored]) -> Result<String> {
    let (accuracy, first) = (share(seeds, "/accuracy")?, &seeds[0].model);
    let (kib, usage) = (first.kib()?, first.usage);
    let (seconds, mib) = (usage.cpu_seconds, usage.peak_mib);
    Ok(format!("{accuracy} | {kib:.0} | {seconds:.1} | {mib:.0}"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_deviation_is_the_samples_and_needs_two_values() {
        assert_eq!(percent(&[0.7, 0.72, 0.74]), "72.0 ± 2.0");
        assert_eq!(percent(&[0.7]), "70.0");
    }
}
