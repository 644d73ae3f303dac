/** Adds and removes the members of one YAML list or map. Comments on other lines stay. */

import type { Cut } from "./splice.ts";
import {
  spellBlockMember,
  spellBlockValue,
  spellFlowMember,
  spellInline,
} from "./yaml_spelling.ts";
import {
  lineEnd,
  lineStart,
  type Member,
  newlineAt,
  skipBlank,
  type Syntax,
} from "./yaml_syntax.ts";

export interface MemberChanges {
  removed: Set<Member>;
  /** Each with its key, or with the index of the item to insert before. */
  added: { key: string | number; value: unknown }[];
}

const BLANK_LINES = /(?:\r?\n[ \t]*(?=\r?\n))*/y;

const cut = (start: number, end = start, text = ""): Cut => ({ start, end, text });

/** The line break and indentation that put a member in line with this one. */
export function gapBefore(text: string, { start }: Member): string {
  return newlineAt(text, start) + text.slice(lineStart(text, start), start).replace(/\S/g, " ");
}

/** Each addition with the kept member that it follows, if any. */
function anchored({ members }: Syntax, { removed, added }: MemberChanges) {
  let last: Member | undefined;
  const keptBefore = [undefined, ...members.map((one) => last = removed.has(one) ? last : one)];
  return added.map((one) => ({
    ...one,
    after: typeof one.key === "number" ? keptBefore[one.key] : last,
  }));
}

function flowCuts(text: string, container: Syntax, changes: MemberChanges): Cut[] {
  const { members } = container;
  const isKept = (member: Member) => !changes.removed.has(member);
  const [first, lastKept] = [members.find(isKept), members.findLastIndex(isKept)];
  const commaAfter = ({ value }: Member) => skipBlank(text, value.end);
  const removals = members.flatMap((member, index) => {
    if (isKept(member)) return [];
    const { start, value: { end } } = member;
    const isLast = lastKept >= 0 && index > lastKept;
    const comma = commaAfter(isLast ? members[index - 1]! : member);
    if (text[comma] !== ",") return cut(start, end);
    const next = members[index + 1]?.start ?? comma + 1;
    const between = isLast ? text.slice(comma, start) : text.slice(end, next);
    if (between.includes("#")) return [cut(start, end), cut(comma, comma + 1)];
    return isLast ? cut(comma, end) : cut(start, next);
  });
  const gapAt = ({ start }: Member) => {
    const before = text.slice(container.start, start);
    const indent = before.slice(before.trimEnd().length);
    return indent.includes("\n") ? indent.slice(indent.search(/\r?\n[ \t]*$/)) : " ";
  };
  const additions = anchored(container, changes).map(({ key, value, after }, index) => {
    const member = spellFlowMember(key, value);
    if (after) return cut(after.value.end, undefined, `,${gapAt(after)}${member}`);
    if (first) return cut(first.start, undefined, `${member},${gapAt(first)}`);
    return cut(container.start + 1, undefined, index > 0 ? `, ${member}` : member);
  });
  return [...additions, ...removals];
}

function blockCuts(text: string, holder: Member, changes: MemberChanges): Cut[] {
  const { members, kind } = holder.value;
  const { removed, added } = changes;
  const [head, tail] = [members[0]!, members.at(-1)!];
  const gap = gapBefore(text, members[1] ?? head);
  const keptAt = members.findIndex((member) => !removed.has(member));
  const first = members[keptAt];
  const endOf = ({ value }: Member) => lineEnd(text, value.end);
  const belowKeeper = new Set<Member>();
  let isKeeping = false;
  for (const member of members) {
    if (!removed.has(member)) isKeeping = !!member.value.keepsBlanks;
    else if (isKeeping) belowKeeper.add(member);
  }
  const wholeLines = (member: Member) => {
    const start = lineStart(text, member.start);
    BLANK_LINES.lastIndex = endOf(member);
    const blanks = belowKeeper.has(member) ? BLANK_LINES.exec(text)?.[0].length ?? 0 : 0;
    return cut(start - (text[start - 2] === "\r" ? 2 : 1), endOf(member) + blanks);
  };
  // The first member may share its line with the dash of the item that holds it.
  const isCompact = text.slice(lineStart(text, head.start), head.start).trim() !== "";
  if (!first) {
    const empty = kind === "list" ? [] : {};
    const refill = added.map(({ key, value }) => spellBlockMember(key, value, gap)).join(gap);
    if (refill || isCompact) {
      const rest = members.slice(1).map(wholeLines);
      return [
        cut(
          head.start,
          head === tail ? head.value.end : endOf(head),
          refill || spellInline(empty, false),
        ),
        ...rest,
      ];
    }
    const mark = holder.indicator === undefined
      ? []
      : [cut(holder.indicator, undefined, spellBlockValue("", empty, gapBefore(text, holder)))];
    return [...mark, ...members.map(wholeLines)];
  }
  const additions = anchored(holder.value, changes).map(({ key, value, after }) => {
    const member = spellBlockMember(key, value, gap);
    return after
      ? cut(endOf(after), undefined, gap + member)
      : cut(first.start, undefined, member + gap);
  });
  if (!isCompact || keptAt === 0) return [...additions, ...[...removed].map(wholeLines)];
  const leading = members.slice(0, keptAt);
  const hasComments = leading.some((one, index) =>
    text.slice(endOf(one), members[index + 1]?.start).trim()
  );
  const opening = hasComments
    ? [cut(head.start, endOf(head)), ...leading.slice(1).map(wholeLines)]
    : [cut(head.start, first.start)];
  return [
    ...additions,
    ...opening,
    ...members.slice(keptAt).filter((one) => removed.has(one)).map(wholeLines),
  ];
}

/** `holder` has the list or map as its value. A line break precedes the document in `text`. */
export function memberCuts(text: string, holder: Member, changes: MemberChanges): Cut[] {
  return holder.value.isFlow
    ? flowCuts(text, holder.value, changes)
    : blockCuts(text, holder, changes);
}
