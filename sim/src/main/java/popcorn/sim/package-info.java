/**
 * A discrete-event simulation of a plan. It runs the servers' own scheduler and admission rule on the machines' stated
 * speeds, and uses none of the planner's capacity formulas, so it is a check on them. Internal.
 */
package popcorn.sim;
