/**
 * The choices that shape a deployment. Each layer switches on them in one place, with no default, so that a new one does
 * not compile until every layer handles it. docs/design/code.md lists the places. Internal.
 */
package popcorn.core.scheme;
