//! Questions about systems of constraints. A system is a list of `(>= POLY)` and `(= POLY)`.

use super::polynomials::{Atom, Poly, Written, atoms_of};
use super::unknowns::{Constraint, Unknowns, write_constraint};
use crate::integer::{Feasibility, System};
use crate::lisp::{IntoLisp, List, ListExt, Rest, Result, Value, equal, list, primitive};

type Constraints = Vec<Constraint>;

primitive! {
    /// Whether SYSTEMS may have a common integer solution: nil only when it is proved that they have none.
    ///
    /// (feasible? '((= (poly -1 (2 i))))) => nil
    /// (feasible? '((>= (poly -1 (1 i)))) '((>= (poly 1 (-1 i))))) => t
    "feasible?" => fn(systems: Rest<Constraints>) -> Result<bool> {
        let system = Unknowns::new().last_system(systems.0.iter().flatten())?;
        Ok(system.into_feasibility() != Feasibility::Infeasible)
    }

    /// Whether every integer solution of SYSTEM is proved to satisfy CONSTRAINT.
    ///
    /// (implies? '((>= (poly -1 (2 n)))) '(>= (poly -1 (1 n)))) => t
    "implies?" => fn(system: Constraints, constraint: Constraint) -> Result<bool> {
        let mut unknowns = Unknowns::new();
        let goal = unknowns.rows([&constraint])?;
        Ok(unknowns.last_system(&system)?.implies(&unknowns.system(&goal)?))
    }

    /// Return (LOW HIGH), bounds on POLY where SYSTEM holds, with nil for an unbounded end.
    /// Return nil when SYSTEM has no solution.
    ///
    /// (poly-range '(poly 1 (2 i)) '((>= (poly -3 (1 i))))) => (7 nil)
    "poly-range" => fn(poly: Written, system: Constraints) -> Result<Option<(Option<i64>, Option<i64>)>> {
        let mut unknowns = Unknowns::new();
        let form = unknowns.form(&poly)?;
        let range = unknowns.last_system(&system)?.range(&form)?;
        Ok(range.map(|range| (range.low, range.high)))
    }

    /// Return (SYSTEM2 EXACT?): what SYSTEM says once ATOMS are eliminated. EXACT? is t only
    /// when SYSTEM2 allows nothing more than that.
    ///
    /// (project '((>= (poly -1 (1 i))) (>= (poly 0 (-1 i) (1 n)))) '(i)) => (((>= (poly -1 (1 n)))) t)
    /// (project '((= (poly 0 (2 i) (-1 n)))) '(i)) => (nil nil)
    "project" => fn(system: Constraints, atoms: Vec<Value>) -> Result<(Value, bool)> {
        let mut unknowns = Unknowns::new();
        let system = unknowns.last_system(&system)?;
        let is_kept = |monomial: &List| !monomial.items().any(|atom| atoms.iter().any(|gone| equal(&atom, gone)));
        let kept: Vec<bool> = [true].into_iter().chain(unknowns.monomials().map(is_kept)).collect();
        let Some(projection) = system.project(&kept) else {
            return Ok((unknowns.write(&System::contradiction(system.unknowns())), true));
        };
        let loses_product = unknowns.monomials().zip(&kept[1..]).any(|(monomial, kept)| !kept && monomial.length() > 1);
        Ok((unknowns.write(&projection.system), projection.exact && !loses_product))
    }

    /// Return SYSTEM without the constraints that the others and the system CONTEXT imply.
    ///
    /// (simplify-system '((>= (poly 0 (1 n))) (>= (poly -1 (1 n))))) => ((>= (poly -1 (1 n))))
    /// (simplify-system '((>= (poly 0 (1 n)))) '((>= (poly -1 (1 n))))) => nil
    "simplify-system" => fn(system: Constraints, context: Option<Constraints>) -> Result<Value> {
        let mut unknowns = Unknowns::new();
        let rows = unknowns.rows(&system)?;
        let context = unknowns.last_system(context.iter().flatten())?;
        let system = unknowns.system(&rows)?;
        let mut needed = system.essential(&context).into_iter();
        Ok(unknowns.write(&system.filtered(|_, _| needed.next() == Some(true))))
    }

    /// Whether every integer solution of SYSTEM is proved to satisfy one of SYSTEMS.
    ///
    /// (covered? nil '(((>= (poly 0 (1 i)))) ((>= (poly -1 (-1 i)))))) => t
    "covered?" => fn(system: Constraints, systems: Vec<Constraints>) -> Result<bool> {
        let (_, system, covers) = read_difference(&system, &systems)?;
        Ok(system.is_covered_by(&covers))
    }

    /// Return disjoint systems that together hold the solutions of SYSTEM that satisfy none of SYSTEMS.
    ///
    /// (subtract-systems nil '(((>= (poly 0 (1 i)))))) => (((>= (poly -1 (-1 i)))))
    "subtract-systems" => fn(system: Constraints, systems: Vec<Constraints>) -> Result<Value> {
        let (unknowns, system, covers) = read_difference(&system, &systems)?;
        Ok(list(system.subtract(&covers).map(|piece| unknowns.write(&piece))))
    }

    /// Return SYSTEM with atoms replaced, all at once. BINDINGS is a list of (ATOM POLY).
    ///
    /// (substitute-system '((>= (poly -1 (1 i)))) '((i 5))) => ((>= 4))
    "substitute-system" => fn(system: Vec<Constraint<Poly>>, bindings: Vec<(Atom, Poly)>) -> Result<Vec<Value>> {
        let substitute = |Constraint(relation, poly): Constraint<Poly>| {
            Ok(write_constraint(relation, poly.substitute(&bindings)?.into_lisp()))
        };
        system.into_iter().map(substitute).collect()
    }

    /// Return the distinct atoms of SYSTEM, in compare order.
    ///
    /// (system-atoms '((>= (poly 0 (1 n))) (= (poly 0 (1 i n))))) => (i n)
    "system-atoms" => fn(system: Vec<Constraint<Poly>>) -> Result<Vec<Atom>> {
        Ok(atoms_of(system.into_iter().map(|constraint| constraint.1)))
    }
}

/// `system` and `covers` over the same unknowns.
fn read_difference(system: &Constraints, covers: &[Constraints]) -> Result<(Unknowns, System, Vec<System>)> {
    let mut unknowns = Unknowns::new();
    let covers: Vec<_> = covers.iter().map(|cover| unknowns.rows(cover)).collect::<Result<_>>()?;
    let system = unknowns.last_system(system)?;
    let covers = covers.iter().map(|rows| unknowns.system(rows)).collect::<Result<_>>()?;
    Ok((unknowns, system, covers))
}
