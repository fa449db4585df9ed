# Each target finds or installs what it needs; see libexec/tools.sh.
.PHONY: test test-viewer test-infra rehearse fuzz demo dist baselines vectors manual format bench validate soak clean

FUZZ_SECONDS ?= 1800
DEPTH ?= 1

test:
	@DEPTH=$(DEPTH) libexec/dev/test

test-viewer:
	@libexec/dev/test-viewer

test-infra:
	@libexec/dev/test-infra

rehearse:
	@libexec/dev/rehearse

fuzz:
	@POPCORN_SEAL_LIB=$$(libexec/seal) libexec/maven --jdk21 --projects system --also-make test \
	  -Dtest=FuzzTest -Dsurefire.failIfNoSpecifiedTests=false -Dpopcorn.fuzz.seconds=$(FUZZ_SECONDS)

demo:
	@libexec/dev/demo

dist:
	@libexec/dist
	@libexec/dist --platform
	@rm -rf target/page
	@bin/popcorn page -o target/page
	@libexec/maven --quiet --projects client --also-make -Dmaven.test.skip verify
	@cp client/target/popcorn-client-*.jar target

baselines:
	@libexec/maven --jdk21 --quiet --projects planner --also-make test \
	  -Dtest=BaselineTest -Dsurefire.failIfNoSpecifiedTests=false -Dpopcorn.baselines.renew=true

vectors:
	@POPCORN_SEAL_LIB=$$(libexec/seal) libexec/maven --jdk21 --quiet --projects system --also-make test \
	  -Dtest=VectorsTest -Dsurefire.failIfNoSpecifiedTests=false -Dpopcorn.vectors.renew=true

manual:
	@libexec/maven --jdk21 --quiet --projects system --also-make test \
	  -Dtest='ManualTest#theGeneratedPagesAreCurrent' -Dsurefire.failIfNoSpecifiedTests=false -Dpopcorn.manual.renew=true

format:
	@libexec/maven --jdk21 --quiet spotless:apply

bench:
	@libexec/dev/bench kernel server network memory pir keys one-domain planner viewer collection hostile page catalog sign-in closing failover updates sealing sources weekly

validate:
	@libexec/dev/bench validate waiting

soak:
	@libexec/dev/bench soak

clean:
	rm -rf target */target */*/target
