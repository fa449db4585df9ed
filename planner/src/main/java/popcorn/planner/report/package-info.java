/** Results for people: each is built once as a document, and rendered as text, Markdown or HTML. Internal. */
package popcorn.planner.report;
