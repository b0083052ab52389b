use super::Measured;
use crate::diagnostic::{DiagnosticSink, rule};
use crate::faults::list::Note;

rule! {
    /// No test finds a fault.
    ///
    /// The handbook asks first for a test that does. Only if that takes too long is the fault marked
    /// `N-EXP`.
    ///
    /// Bad:
    ///
    /// ```text
    /// //- FaultSeeds.h
    /// //#define F_HD_1
    /// //- FaultSeeds.org
    /// F_HD_1 1 sort.c
    /// //- sort.c
    /// #include "FaultSeeds.h"
    /// #ifndef F_HD_1
    ///     swap(a, b);
    /// #endif
    /// //- fault-matrix
    /// 1 listversions
    /// 1 listtests
    /// -P[2024 2]
    /// unitest0:
    /// v1:
    /// 0
    /// ```
    ///
    /// Good:
    ///
    /// ```text
    /// //- FaultSeeds.h
    /// //#define F_HD_1
    /// //- FaultSeeds.org
    /// F_HD_1 1 sort.c N-EXP
    /// //- sort.c
    /// #include "FaultSeeds.h"
    /// #ifndef F_HD_1
    ///     swap(a, b);
    /// #endif
    /// //- fault-matrix
    /// 1 listversions
    /// 1 listtests
    /// -P[2024 2]
    /// unitest0:
    /// v1:
    /// 0
    /// ```
    RULE = "unexposed-fault", Info
}

pub(super) fn check(fault: &Measured<'_>, sink: &mut DiagnosticSink) {
    let Measured { id, exposure, .. } = fault;
    if exposure.found_by == 0 {
        let message = format!(
            "`{id}` is {exposure} in {}; add a test and rerun this fault, or else mark it `N-EXP`",
            fault.matrix_name()
        );
        fault.offer_mark(sink.report(&RULE, fault.location.clone(), message), Note::NotExposed);
    }
}
