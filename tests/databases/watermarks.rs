//! Promises 1 and 2: the watermark comes from the data, and a load starts early enough.

use crate::accounts::*;
use crate::support::*;

#[test]
fn row_dated_before_the_watermark_is_loaded_within_the_margin() {
    every_pair(|lab| {
        lab.loaded_accounts(3, "");
        assert_eq!(lab.watermark(), CHANGED);
        lab.add_account(4, "2020-03-10 11:50:00");
        assert_eq!(lab.converges("load"), [1, 0, 0]);
        assert_eq!(lab.converges(WINDOW), [0, 0, 0]);
    });
}
