//! The roads, and the shortest way between any two of their bends.

use glam::Vec2;

/// Each road's bends. Roads meet where they share one, and every site's centre is on a road.
pub const ROADS: &[&[[u8; 2]]] = &[
    // The high street, and the ring around the market.
    &[[80, 15], [80, 27], [80, 38], [80, 49], [80, 58], [80, 67], [80, 79], [80, 98], [80, 105]],
    &[[80, 38], [94, 40], [104, 47], [108, 58], [104, 69], [94, 77], [80, 79]],
    &[[80, 38], [66, 40], [57, 47], [54, 58], [57, 69], [66, 77], [80, 79]],
    &[[54, 58], [69, 58], [80, 58], [91, 58], [108, 58]],
    // The lanes.
    &[[94, 40], [104, 33], [110, 24]],
    &[[66, 40], [57, 28], [52, 18]],
    &[[104, 47], [120, 42], [132, 35], [141, 19]],
    &[[57, 47], [44, 41], [33, 32], [19, 19]],
    &[[44, 41], [24, 46], [12, 52]],
    &[[54, 58], [47, 62], [36, 66]],
    &[[57, 69], [48, 80], [33, 84], [17, 92]],
    &[[66, 77], [62, 85], [54, 96]],
    &[[108, 58], [121, 60], [138, 60]],
    &[[104, 69], [120, 76], [135, 82], [146, 92]],
    &[[94, 77], [103, 87], [112, 96]],
];

/// A bend in a road, or its end.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Bend(u8);

pub struct Roads {
    bends: Vec<Vec2>,
    /// For each pair of bends, the first step from the one towards the other.
    steps: Vec<Vec<Bend>>,
}

impl Roads {
    pub fn new() -> Self {
        let mut points = ROADS.concat();
        points.sort_unstable();
        points.dedup();
        let index = |point| points.partition_point(|&other| other < point);
        let bends: Vec<_> = points.iter().map(|at| Vec2::from(at.map(f32::from))).collect();

        let all = 0..bends.len();
        let mut lengths = vec![vec![f32::INFINITY; bends.len()]; bends.len()];
        let mut steps = vec![all.clone().map(|to| Bend(to as u8)).collect::<Vec<_>>(); bends.len()];
        all.clone().for_each(|bend| lengths[bend][bend] = 0.0);
        for stretch in ROADS.iter().flat_map(|road| road.windows(2)) {
            let (a, b) = (index(stretch[0]), index(stretch[1]));
            lengths[a][b] = bends[a].distance(bends[b]);
            lengths[b][a] = lengths[a][b];
        }
        // Floyd and Warshall's algorithm.
        for via in all.clone() {
            for (from, to) in all.clone().flat_map(|from| all.clone().map(move |to| (from, to))) {
                let length = lengths[from][via] + lengths[via][to];
                if length < lengths[from][to] {
                    (lengths[from][to], steps[from][to]) = (length, steps[from][via]);
                }
            }
        }
        Self { bends, steps }
    }

    /// The bend at a site's centre.
    pub fn bend_at(&self, centre: Vec2) -> Bend {
        let found = self.bends.iter().position(|&bend| bend == centre);
        Bend(found.expect("every site is on a road") as u8)
    }

    pub fn position(&self, bend: Bend) -> Vec2 {
        self.bends[usize::from(bend.0)]
    }

    /// The next bend on the shortest way.
    pub fn step(&self, from: Bend, to: Bend) -> Bend {
        self.steps[usize::from(from.0)][usize::from(to.0)]
    }
}
