//! Pictures of machines, as self-contained SVG.

mod layout;
mod scene;

use scene::{Arrow, FONT_SIZE, LINE_HEIGHT, PADDING, START_LENGTH, STATE_RADIUS, Scene};

use super::dot::write::escaped;
use super::{Drawing, State};

/// Pointing at an arrow or its label picks both out.
const STYLE: &str = "text{fill:#1f2328;white-space:pre}\
    path{fill:none;stroke:#59636e;marker-end:url(#head)}marker path{fill:#59636e;stroke:none;marker-end:none}\
    .state rect{fill:#ddf4ff;stroke:#0969da}.state text{text-anchor:middle}.initial rect{stroke-width:2.5}\
    .arrow:hover path{stroke:#cf222e;stroke-width:2}.arrow:hover text{fill:#cf222e}";
const ARROWHEAD: &str = r#"<marker id="head" markerUnits="userSpaceOnUse" markerWidth="8" markerHeight="7" refX="7" refY="3.5" orient="auto"><path d="M0 0L8 3.5L0 7z"/></marker>"#;

/// From the middle of a line of text down to its baseline.
const BASELINE: f64 = FONT_SIZE * 0.35;

#[derive(Debug, thiserror::Error)]
#[error(
    "this machine is too large to draw as SVG: {0}; `faultsmith fsm draw --format dot` writes it for Graphviz"
)]
pub struct TooLarge(String);

type Point = [f64; 2];

impl Drawing {
    /// Parallel edges are joined.
    pub fn to_svg(&self) -> Result<String, TooLarge> {
        let scene = Scene::new(self)?;
        let [width, height] = scene.layout.size;
        let mut svg = format!(
            "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{width:.0}\" height=\"{height:.0}\" \
             viewBox=\"0 0 {width:.0} {height:.0}\" font-family=\"monospace\" font-size=\"{FONT_SIZE}\">\n\
             <style>{STYLE}</style>\n{ARROWHEAD}\n<rect width=\"100%\" height=\"100%\" fill=\"white\"/>\n"
        );
        for (state, name) in self.states.iter().enumerate() {
            svg += &scene.state(
                state,
                name,
                if State::new(state) == self.initial { " initial" } else { "" },
            );
        }
        svg += &scene.start_arrow(self.initial);
        svg.extend(scene.arrows.iter().map(|arrow| scene.arrow(arrow)));
        Ok(svg + "</svg>\n")
    }
}

impl Scene {
    /// A slot fills the width of its column.
    fn borders(&self, slot: usize) -> [f64; 2] {
        self.layout.borders[self.layout.slots[slot].column]
    }

    fn state(&self, state: usize, name: &str, class: &str) -> String {
        let (slot, [left, right]) = (self.layout.slots[state], self.borders(state));
        let (top, width, height) = (slot.y - slot.extent[0], right - left, 2.0 * slot.extent[0]);
        format!(
            "<g class=\"state{class}\"><rect x=\"{left:.1}\" y=\"{top:.1}\" width=\"{width:.1}\" \
             height=\"{height:.1}\" rx=\"{}\"/>{}</g>\n",
            STATE_RADIUS * 0.75,
            text([left.midpoint(right), slot.y], name),
        )
    }

    fn start_arrow(&self, initial: State) -> String {
        let ([left, _], y) = (self.borders(initial.index()), self.layout.slots[initial.index()].y);
        format!("<path d=\"M{:.1} {y:.1}H{left:.1}\"/>\n", left - START_LENGTH)
    }

    fn arrow(&self, arrow: &Arrow) -> String {
        let (label, [left, right]) =
            (self.layout.slots[arrow.slots[1]], self.borders(arrow.slots[1]));
        let height = arrow.lines.len() as f64 * LINE_HEIGHT;
        let (path, x, top) = if self.is_turning(arrow) {
            (self.turning_path(arrow), left + PADDING, label.y - height / 2.0)
        } else {
            let x = left.midpoint(right) - (label.width - PADDING) / 2.0;
            (self.passing_path(arrow), x, label.y - height - 1.0)
        };
        let first = top + LINE_HEIGHT / 2.0;
        let lines = (0..)
            .zip(&arrow.lines)
            .map(|(row, line)| text([x, first + f64::from(row) * LINE_HEIGHT], line));
        format!("<g class=\"arrow\"><path d=\"{path}\"/>{}</g>\n", lines.collect::<String>())
    }

    /// Out to the label, along its left side, and back.
    fn turning_path(&self, arrow: &Arrow) -> String {
        let label = self.layout.slots[arrow.slots[1]];
        let ([_, side], [turn, _]) = (self.borders(arrow.slots[0]), self.borders(arrow.slots[1]));
        let [out, back] = arrow.ports;
        let reach = (label.extent[0] - 1.0).copysign(back - out);
        let (corner, bend) = (turn - PADDING, PADDING.copysign(reach));
        let (near, far) = (label.y - reach, label.y + reach);
        format!(
            "M{side:.1} {out:.1}{}Q{turn:.1} {near:.1} {turn:.1} {:.1}V{:.1}Q{turn:.1} {far:.1} {corner:.1} {far:.1}{}",
            curve([side, out], [corner, near]),
            near + bend,
            far - bend,
            arrival([corner, far], [side, back]),
        )
    }

    /// Straight through each column, and curved between them.
    fn passing_path(&self, arrow: &Arrow) -> String {
        let (source, target) = (arrow.slots[0], arrow.slots[arrow.slots.len() - 1]);
        let is_forward = self.layout.slots[source].column < self.layout.slots[target].column;
        let [entry, exit] = if is_forward { [0, 1] } else { [1, 0] };
        let mut at = [self.borders(source)[exit], arrow.ports[0]];
        let mut path = format!("M{:.1} {:.1}", at[0], at[1]);
        for &slot in &arrow.slots[1..arrow.slots.len() - 1] {
            let (borders, y) = (self.borders(slot), self.layout.slots[slot].y);
            path += &format!("{}H{:.1}", curve(at, [borders[entry], y]), borders[exit]);
            at = [borders[exit], y];
        }
        path + &arrival(at, [self.borders(target)[entry], arrow.ports[1]])
    }
}

/// Level at both ends.
fn curve([from_x, from_y]: Point, [x, y]: Point) -> String {
    let middle = from_x.midpoint(x);
    format!("C{middle:.1} {from_y:.1} {middle:.1} {y:.1} {x:.1} {y:.1}")
}

/// A curve with a straight end for the arrowhead.
fn arrival(from: Point, [x, y]: Point) -> String {
    format!("{}H{x:.1}", curve(from, [x - 7_f64.copysign(x - from[0]), y]))
}

fn text([x, middle]: Point, content: &str) -> String {
    // XML has no way to write most of these.
    let content =
        content.replace(|c: char| c.is_control() || matches!(c, '\u{fffe}' | '\u{ffff}'), " ");
    format!("<text x=\"{x:.1}\" y=\"{:.1}\">{}</text>", middle + BASELINE, escaped(&content))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::fixture::seeded_config;
    use crate::fsm::Edge;

    fn drawing(states: usize, edges: impl IntoIterator<Item = (usize, usize)>) -> Drawing {
        let edge = |(from, to)| Edge {
            from: State::new(from),
            input: "in".into(),
            output: "out".into(),
            to: State::new(to),
        };
        Drawing {
            states: (0..states).map(|state| format!("s{state}").into()).collect(),
            initial: State::new(0),
            edges: edges.into_iter().map(edge).collect(),
        }
    }

    #[test]
    fn markup_in_a_name_stays_text() {
        let mut drawing = drawing(1, [(0, 0)]);
        drawing.states[0] = "<script>&amp;\u{1}</script>".into();
        drawing.edges[0].output = "]]></text>".into();
        let svg = drawing.to_svg().unwrap();
        let document = roxmltree::Document::parse(&svg).unwrap();
        let texts = document.descendants().filter(|node| node.has_tag_name("text"));
        let texts: Vec<_> = texts.filter_map(|node| node.text()).collect();
        assert_eq!(texts, ["<script>&amp; </script>", "in / ]]></text>"]);
    }

    #[test]
    fn what_is_too_large_or_too_tangled_is_refused() {
        let refusal = |drawing: Drawing| drawing.to_svg().unwrap_err().to_string();
        assert!(refusal(drawing(501, [])).contains("501 states, and the limit is 500"));
        let ladder = (0..499).flat_map(|state| [(state, state + 1), (state + 1, 0)]);
        assert!(refusal(drawing(500, ladder)).contains("distant states"));
    }

    proptest! {
        #![proptest_config(seeded_config(100))]

        #[test]
        fn everything_is_in_the_picture_and_nothing_overlaps(
            edges in prop::collection::vec((0..8_usize, 0..8_usize), 0..30),
        ) {
            let layout = Scene::new(&drawing(8, edges)).unwrap().layout;
            let range = |slot: &layout::Slot| (slot.y - slot.extent[0], slot.y + slot.extent[1]);
            for (index, slot) in layout.slots.iter().enumerate() {
                let (top, bottom) = range(slot);
                prop_assert!(0.0 < top && bottom < layout.size[1]);
                let others = layout.slots[..index].iter().filter(|other| other.column == slot.column);
                prop_assert!(others.map(range).all(|other| other.1 < top || bottom < other.0));
            }
        }
    }
}
