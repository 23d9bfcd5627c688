/** Holds the claims of a document against the places that it cites for them. */
import { type Claim, isYear } from "./claims.ts";
import { headsPeriods, periodUnder } from "./periods.ts";
import type { Place } from "./places.ts";
import { columnAdvice, notFound } from "./problems.ts";
import { Search } from "./search.ts";
import { asOperand, asRepeated, judge, type Placed, resultOf, type Verdict, withResults } from "./verdicts.ts";

/** Under "Warranty (years)", a bare 3 is three years. */
function withUnit(claim: Claim, heading = ""): Claim {
  if (claim.kind !== "figure" || claim.period || !/^[\d.]+$/.test(claim.written) || !headsPeriods(heading))
    return claim;
  return { ...claim, period: periodUnder(Number(claim.written), heading) };
}

/** Beside other claims, a year is the writer's setting ("for our 2027 move") and not the source's figure. */
function checkable({ claims, sentence }: Placed, all: Placed[]): Claim[] {
  if (!claims.some(isYear)) return claims;
  const others = all.some((other) => other.sentence === sentence && !other.claims.every(isYear));
  return others ? claims.filter((claim) => !isYear(claim)) : claims;
}

/** The claims that stand in a cited place, or beside a cited cell that holds another of them. */
function foundClaims(statement: Placed, all: Placed[], search: Search): Claim[] {
  const bearsOut = ({ text, source }: Place) =>
    all.some(
      ({ sentence, claims }) =>
        sentence === statement.sentence && claims.some((claim) => search.has(claim, text, source)),
    );
  return statement.claims.filter((claim) =>
    statement.places.some(
      (place) =>
        search.has(claim, place.text, place.source) ||
        (place.around !== undefined && search.has(claim, place.around, place.source) && bearsOut(place)),
    ),
  );
}

export function verify(written: Placed[]) {
  const search = new Search();
  const statements = written.map((each) => ({
    ...each,
    claims: checkable(each, written).map((claim) => withUnit(claim, each.heading)),
  }));
  const checked = statements.map((each) => ({ ...each, found: foundClaims(each, statements, search) }));
  const claims = checked.flatMap((statement) => statement.claims.map((claim) => ({ statement, claim })));
  const isWorked = ({ statement, claim }: (typeof claims)[number]) => claim === resultOf(statement);
  const stated = claims
    .filter((each) => !isWorked(each))
    .map(({ statement, claim }) => ({ statement, claim, verdict: judge(claim, statement, checked, search) }));
  const alone = withResults(stated, claims.filter(isWorked), search);
  const judged = alone
    .map((each) => asOperand(each, alone))
    .map((each) => (each.verdict === "missing" ? { ...each, verdict: asRepeated(each, alone) } : each))
    .sort((a, b) => a.statement.line - b.statement.line);
  const having = (wanted: Verdict) => judged.filter(({ verdict }) => verdict === wanted);
  return {
    found: having("found").length,
    derived: having("derived").length,
    unchecked: having("unchecked").length,
    problems: [...columnAdvice(judged), ...having("missing").map((each) => notFound(each, search))],
  };
}
