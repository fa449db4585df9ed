/** Turns a plan into a Terraform and Ansible bundle for each operator. */
package popcorn.planner.export;
