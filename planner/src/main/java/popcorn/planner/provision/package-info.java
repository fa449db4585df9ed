/** From a spec to machines: the paper's method, and the optimiser. docs/planner.md has the model. Internal. */
package popcorn.planner.provision;
