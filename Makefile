# Each target finds or installs what it needs; see libexec/tools.sh.
.PHONY: test demo dist format bench validate clean

test:
	@libexec/dev/test

demo:
	@libexec/dev/demo

dist:
	@libexec/dev/dist

format:
	@libexec/maven --jdk21 --quiet spotless:apply

bench:
	@libexec/dev/bench kernel server keys planner

validate:
	@libexec/dev/bench validate

clean:
	rm -rf target */target
