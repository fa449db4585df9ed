/** Scenario files and arrival traces for the simulator. Internal. */
package popcorn.planner.scenario;
