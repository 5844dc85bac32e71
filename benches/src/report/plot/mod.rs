//! The README's plot: each workload against hand-written code, then one against other libraries.

mod canvas;
mod peers;
mod ratios;

use super::Measurement;
use super::units::grouped;
use crate::{Case, Workload};
use canvas::Canvas;

const AGENTS: usize = 100_000;

/// Draws the workloads at 100,000 agents as SVG; `None` if none was measured beside its rival.
pub fn plot(measurements: &[Measurement]) -> Option<String> {
    let mut canvas = Canvas::new();
    let title = format!("A frame of {} agents, beside hand-written code", grouped(AGENTS));
    canvas.heading("title", &title);
    let drawn = [ratios::draw(&mut canvas, measurements), peers::draw(&mut canvas, measurements)];
    drawn.iter().any(Option::is_some).then(|| canvas.finish(&title))
}

fn find(measurements: &[Measurement], workload: Workload) -> Option<&Measurement> {
    measurements.iter().find(|measurement| measurement.case == Case { workload, agents: AGENTS })
}

#[cfg(test)]
mod tests {
    use super::super::measure::tests::measurement;
    use super::*;
    use crate::Contender::{self, Boxed, Events, HandWritten};
    use crate::Formula;

    fn measured(workload: Workload, times: &[(Contender, &[u64])]) -> Measurement {
        measurement(Case { workload, agents: AGENTS }, times)
    }

    /// An attribute of each element of a class.
    fn numbers(svg: &str, class: &str, attribute: &str) -> Vec<f64> {
        let svg = roxmltree::Document::parse(svg).unwrap();
        let marks = svg.descendants().filter(|node| node.attribute("class") == Some(class));
        marks.filter_map(|node| node.attribute(attribute)?.parse().ok()).collect()
    }

    #[test]
    fn nothing_is_drawn_without_a_rival_at_the_right_size() {
        let workload = Workload::Formula(Formula::Hunter);
        let times: [(_, &[u64]); 2] = [(Events, &[20]), (HandWritten, &[10])];
        assert_eq!(plot(&[measurement(Case { workload, agents: 10 }, &times)]), None);
        assert_eq!(plot(&[measured(workload, &times[..1])]), None);
    }

    #[test]
    fn bars_are_as_long_as_their_ratios_and_the_worst_is_named() {
        let formula = |formula, ours| {
            measured(Workload::Formula(formula), &[(Events, &[ours]), (HandWritten, &[10])])
        };
        let svg = plot(&[formula(Formula::Hunter, 10), formula(Formula::Ratio, 40)]).unwrap();
        assert_eq!(numbers(&svg, "bar", "width"), [60.0, 240.0]);
        assert!(svg.contains("The worst is ratio, at 4×."), "{svg}");
    }

    #[test]
    fn equal_ratios_between_peers_are_equal_distances() {
        let times: [(_, &[u64]); 3] = [(HandWritten, &[10]), (Events, &[100]), (Boxed, &[1000])];
        let svg = plot(&[measured(Workload::Warrior { percent: 1 }, &times)]).unwrap();
        assert_eq!(numbers(&svg, "mark", "cx"), [256.0, 486.0, 716.0]);
    }
}
