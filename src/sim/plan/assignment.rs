//! The assignment problem, by shortest augmenting paths.

/// A column for each row, all different, with the highest total.
pub(super) struct Assignment {
    pub columns: Vec<usize>,
    /// Giving a row another column loses at least their two prices, less that pair's worth.
    pub row_prices: Vec<f64>,
    pub column_prices: Vec<f64>,
}

/// `worth` holds `rows` rows of equal length, with minus infinity for what is not allowed.
pub(super) fn assign(worth: &[f64], rows: usize) -> Option<Assignment> {
    let width = worth.len() / rows;
    let (mut row_prices, mut column_prices) = (vec![0.0; rows], vec![0.0; width]);
    let mut columns = vec![usize::MAX; rows];
    let mut holders: Vec<Option<usize>> = vec![None; width];
    let (mut losses, mut reached_from, mut settled) = (vec![0.0; width], vec![0; width], vec![false; width]);
    for start in 0..rows {
        losses.fill(f64::INFINITY);
        settled.fill(false);
        let (mut row, mut loss) = (start, 0.0);
        let mut column = loop {
            let (mut nearest, mut least) = (None, f64::INFINITY);
            for column in (0..width).filter(|&column| !settled[column]) {
                let through_row = loss + row_prices[row] + column_prices[column] - worth[row * width + column];
                if through_row < losses[column] {
                    (losses[column], reached_from[column]) = (through_row, row);
                }
                let ends_sooner = losses[column] == least && nearest.is_some_and(|at: usize| holders[at].is_some());
                if losses[column] < least || ends_sooner {
                    (nearest, least) = (Some(column), losses[column]);
                }
            }
            let nearest = nearest?;
            (settled[nearest], loss) = (true, least);
            match holders[nearest] {
                Some(holder) => row = holder,
                None => break nearest,
            }
        };
        row_prices[start] -= loss;
        for column in (0..width).filter(|&column| settled[column]) {
            column_prices[column] += loss - losses[column];
            if let Some(holder) = holders[column] {
                row_prices[holder] -= loss - losses[column];
            }
        }
        while column != usize::MAX {
            let row = reached_from[column];
            holders[column] = Some(row);
            column = std::mem::replace(&mut columns[row], column);
        }
    }
    Some(Assignment { columns, row_prices, column_prices })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn gives_up_a_favourite_for_a_better_total() {
        const NO: f64 = f64::NEG_INFINITY;
        assert_eq!(assign(&[5.0, 4.0, 0.0, 5.0, 1.0, NO], 2).unwrap().columns, [1, 0]);
        assert!(assign(&[1.0, NO, 2.0, NO], 2).is_none());
    }
}
