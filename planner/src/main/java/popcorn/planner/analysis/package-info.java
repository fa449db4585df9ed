/** Questions about plans: other designs, other budgets, what changed, and how sure a verdict is. Internal. */
package popcorn.planner.analysis;
