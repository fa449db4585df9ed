package popcorn.planner.spec;

import java.util.Set;
import popcorn.plan.Plan;

/**
 * The plan that a spec updates, and what else is asked of the update.
 *
 * @param replaced titles to pack again, beyond those whose length or file is seen to differ
 * @param compact whether to merge volumes and drop unused objects
 * @param rebalance whether cycles and machines may be chosen afresh
 */
public record UpdateRequest(Plan plan, Set<String> replaced, boolean compact, boolean rebalance) {}
