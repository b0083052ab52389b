use super::Measured;
use crate::diagnostic::{DiagnosticSink, rule};
use crate::faults::list::Note;
use crate::matrix::{Percent, Verdict};

rule! {
    /// Too many tests find a fault.
    ///
    /// The handbook marks such a fault `easy` and leaves it out of experiments. The limit is the
    /// setting `matrix.max-exposure`, or 20%.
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
    /// 1
    /// ```
    ///
    /// Good:
    ///
    /// ```text
    /// //- FaultSeeds.h
    /// //#define F_HD_1
    /// //- FaultSeeds.org
    /// F_HD_1 1 sort.c easy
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
    /// 1
    /// ```
    RULE = "easy-fault", Info
}

pub(super) fn check(fault: &Measured<'_>, limit: Percent, sink: &mut DiagnosticSink) {
    let Measured { id, exposure, .. } = fault;
    if exposure.verdict(limit) == Verdict::Easy {
        let message =
            format!("`{id}` is {exposure} in {}, which is over {limit}", fault.matrix_name());
        fault.offer_mark(sink.report(&RULE, fault.location.clone(), message), Note::Easy);
    }
}

#[cfg(test)]
mod tests {
    use crate::fixture::check_fix;

    #[test]
    fn the_mark_starts_a_record_if_there_is_none() {
        check_fix(
            "Mark `F_1` as easy",
            "//- FaultSeeds.h\n//#define F_1\n//- a.c\n#ifdef F_$01\n#endif\n\
             //- fault-matrix\n1 listversions\n1 listtests\nunitest0:\nv1:\n1\n",
            "//- FaultSeeds.org\nF_1 1 a.c easy\n",
        );
    }
}
