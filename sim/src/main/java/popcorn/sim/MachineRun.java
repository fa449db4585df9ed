package popcorn.sim;

import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.ToDoubleFunction;
import popcorn.core.layout.Layout;
import popcorn.core.schedule.CycleScheduler;
import popcorn.core.schedule.Pass;
import popcorn.core.schedule.Timetable;
import popcorn.plan.MachineType;

/**
 * One machine, from the first arrival until its last pass. Events are the starts, interruptions and ends of passes.
 *
 * <p>Reading overlaps computing, so a stripe takes the longer of the two. Viewers are taken in and their replies sent all
 * the while, and replies that overflow memory are written and read back; passes get what is left of cores and disk.
 */
final class MachineRun {
    /** However hard replies press on a disk or a processor, its queue still lets some of a pass through. */
    private static final double MIN_PASS_SHARE = 0.05;

    /** A cycle that takes this much of a chunk's time is at fault, whatever the machine's speed. */
    private static final double HOPELESS_CYCLE = 0.95;

    /** A fault that has cost a machine this share of its working time has used up the margin that plans keep. */
    private static final double COSTLY_FAULT = 0.05;

    private final Machine machine;
    private final MachineType type;
    private final Demand demand;
    private final List<HeldSlices> holdings;
    private final double storedBytes;
    private final ReplyLedger replies;
    private final List<Scenario.Fault> faults;
    private final Recorder recorder;
    private final Optional<EarlyCollection> collection;
    private final PortQueue port;
    private final Ticks ticks;
    private final CycleScheduler scheduler;

    private int tick;
    private boolean passing;
    private boolean rested;

    /** For each holding, the first viewer who came too late to be judged. */
    private final int[] judged;

    /** The slices that have yet to answer a judged viewer. */
    private int owing;

    /** The most that waited in a measured tick, as a share of what could have. */
    private double heldShare;

    private double replyDiskShare;
    private double servingShare;
    private double requestedBytes;
    private double servingSeconds;
    private double backlogBytes;
    private double backlogSeconds;
    private double tickBusy;
    private double tickDiskBound;
    private double recentBusy;
    private double recentDiskBound;

    // Since its first fault: the time in passes, and how much of it a sound disk or processor would have saved.
    private double faultyBusy;
    private double lostToDisk;
    private double lostToCpu;

    // Totals over the measured ticks, in seconds or bytes.
    private double measured;
    private double busy;
    private double cpu;
    private double disk;
    private double sent;
    private double replyPeak;

    /** {@code number} is its place in the plan's order, which settles ties. */
    record Machine(int number, int domain, String id, MachineType type) {}

    MachineRun(
            Machine machine,
            Demand demand,
            List<HeldSlices> holdings,
            boolean keepsReplies,
            List<Scenario.Fault> faults,
            Recorder recorder,
            Optional<EarlyCollection> collection) {
        this.collection = collection;
        port = new PortQueue(machine.type());
        this.machine = machine;
        this.demand = demand;
        this.holdings = holdings;
        this.recorder = recorder;
        this.faults = faults.stream()
                .filter(fault -> fault.machine().equals(machine.id()) && !fault.dies())
                .toList();
        type = machine.type();
        ticks = recorder.ticks;
        storedBytes = holdings.stream().mapToDouble(HeldSlices::storedBytes).sum();
        replies = new ReplyLedger(keepsReplies ? holdings : List.of(), type.servingCost(), ticks);
        scheduler =
                new CycleScheduler(holdings.stream().map(held -> held.holding).toList());
        judged = new int[holdings.size()];
        for (int i = 0; i < judged.length; i++) {
            judged[i] = holdings.get(i).lane.countBy(recorder.judgedSeconds);
            for (int unanswered : holdings.get(i).unanswered) {
                owing += unanswered < judged[i] ? 1 : 0;
            }
        }
    }

    /** Runs every pass. */
    void runUntil(double death) {
        passing = true;
        double now = ticks.start();
        while (now < death) {
            now = step(now);
        }
        finish(death);
    }

    /**
     * Runs passes from a time until the judged viewers have all their replies, and the machine has shown that it keeps up by
     * coming to rest after the last of them arrived. Downloads run before and after that too.
     */
    void answerJudged(double from, Surge surge) {
        surveyUntil(from);
        for (int i = 0; i < holdings.size(); i++) {
            Lane lane = holdings.get(i).lane;
            scheduler.assumeSpread(
                    i,
                    (lane.countBy(0) - lane.countBy(-lane.stage.viewingSeconds())) / lane.stage.viewingSeconds(),
                    from);
        }
        passing = true;
        double now = from;
        while (now < Double.POSITIVE_INFINITY && (owing > 0 || !rested || !recorder.hasMeasured(tick))) {
            now = step(now);
        }
        surveyUntil(now);
        passing = false;
        finish(Double.POSITIVE_INFINITY);
        if (!rested || surge.couldOverwhelm(share(cpu))) {
            recorder.mayFallBehind();
        }
    }

    private double step(double now) {
        surveyUntil(now);
        Pass pass = scheduler.next(now);
        if (pass != null) {
            return work(pass, now);
        }
        // Once arrivals have ended, even a machine that has fallen behind catches up.
        rested |= scheduler.nextRelease() > recorder.judgedSeconds && tick < ticks.count();
        scheduler.spread(now);
        return Math.min(scheduler.nextRelease(), scheduler.nextSpread());
    }

    private void finish(double end) {
        surveyUntil(end);
        holdings.forEach(held -> held.deliveries.flush());
        port.sendUntil(Double.POSITIVE_INFINITY);
        Double cap = type.egressBps();
        Double egress = cap == null ? null : share(8 * sent / cap);
        recorder.machine(
                machine.number(),
                new Run.MachineUse(machine.id(), share(busy), share(cpu), share(disk), egress, Math.round(replyPeak)));
    }

    private double share(double seconds) {
        return measured == 0 ? 0 : Math.min(1, seconds / measured);
    }

    /** Runs a pass until it ends or something may have changed, and returns that time. */
    private double work(Pass pass, double now) {
        HeldSlices held = holdings.get(pass.holding());
        int place = held.slices.placeOf(pass.slice());
        double cpuSpeed = speed(now, Scenario.Fault::cpuSpeed);
        double diskSpeed = speed(now, Scenario.Fault::diskSpeed);
        double kernelSeconds = held.computeSeconds(demand, pass, place) / cpuSpeed;
        double cpuSeconds = kernelSeconds / Math.max(MIN_PASS_SHARE, 1 - servingShare);
        HeldSlices.Table table = held.tableOf(pass.slice());
        double readSeconds = 8 * table.passBytes() / type.readBps() / diskSpeed;
        double diskSeconds = readSeconds / Math.max(MIN_PASS_SHARE, 1 - replyDiskShare);
        double whole = Math.max(cpuSeconds, diskSeconds);
        boolean diskBound = diskSeconds > cpuSeconds;

        // Stripes that have been read will be computed, so those in flight are the grain at which a pass is
        // interrupted.
        double round = Math.min(1, (double) Layout.STRIPES_IN_FLIGHT_PER_CORE * type.cores() / table.stripes());
        double next = Math.min(
                scheduler.nextRelease(), tick < ticks.count() ? ticks.time(tick + 1) : Double.POSITIVE_INFINITY);
        double left = 1 - held.progress[place];
        double part = Math.min(left, Math.max(1, Math.ceil((next - now) / whole / round)) * round);
        double end = now + part * whole;

        tickBusy += part * whole;
        tickDiskBound += diskBound ? part * whole : 0;
        if (cpuSpeed < 1 || diskSpeed < 1) {
            faultyBusy += part * whole;
            lostToDisk += part * (whole - Math.max(cpuSeconds, diskSeconds * diskSpeed));
            lostToCpu += part * (whole - Math.max(cpuSeconds * cpuSpeed, diskSeconds));
        }
        if (recorder.measures(tick)) {
            cpu += part * kernelSeconds;
            disk += part * readSeconds;
        }
        held.progress[place] += part;
        if (part == left) {
            held.progress[place] = 0;
            scheduler.finish(pass);
            // The pipeline drains: the last stripe is read, and then computed on one core.
            double lastStripe = diskBound
                    ? cpuSeconds * type.cores() / table.stripes()
                    : diskSeconds / table.stripes()
                            + cpuSeconds * Math.max(0, (double) type.cores() / table.stripes() - 1);
            deliver(held, place, pass, end + lastStripe, diskBound);
        }
        return end;
    }

    private void deliver(HeldSlices held, int place, Pass pass, double time, boolean diskBound) {
        int from = (int) pass.from();
        int to = (int) pass.to();
        owing -= from < judged[pass.holding()] && to >= judged[pass.holding()] ? 1 : 0;
        held.unanswered[place] = to;
        replies.answered(held, place, from, to, time);
        if (collection.isPresent()) {
            port.add(
                    time,
                    (to - from) * held.replyBytes,
                    pass.deadline(),
                    collection.get().in(held.stage).answered(machine.domain(), pass, time));
        }
        int segment = held.segment[place];
        recorder.pass(pass, held.stage.firstSegment() + segment, segment == 0, time);
        held.deliveries.add(pass, time, culprit(held.stage.timetable(), segment, pass, diskBound));
    }

    private DelayCause.Resource culprit(Timetable timetable, int segment, Pass pass, boolean diskBound) {
        double allowed = timetable.startupDelaySeconds() + timetable.playsAt(pass.slice());
        if (timetable.segments().get(segment).cycleSeconds() >= HOPELESS_CYCLE * allowed) {
            return DelayCause.Resource.CYCLE;
        }
        // Queries pile up behind a slow disk, and the larger batches that follow wait for the processor.
        if (Math.max(lostToDisk, lostToCpu) > COSTLY_FAULT * faultyBusy) {
            return lostToDisk > lostToCpu ? DelayCause.Resource.DISK : DelayCause.Resource.COMPUTING;
        }
        // On a saturated machine the pass that happens to be late says little about what fills the time.
        boolean onDisk = recentBusy > 0.95 ? recentDiskBound > recentBusy / 2 : diskBound;
        return onDisk ? DelayCause.Resource.DISK : DelayCause.Resource.COMPUTING;
    }

    private double speed(double now, ToDoubleFunction<Scenario.Fault> resource) {
        double speed = 1;
        for (int i = 0; i < faults.size(); i++) {
            Scenario.Fault fault = faults.get(i);
            speed *= fault.atSeconds() <= now ? resource.applyAsDouble(fault) : 1;
        }
        return speed;
    }

    private void surveyUntil(double now) {
        for (; tick < ticks.count() && ticks.time(tick + 1) <= now; tick++) {
            survey(ticks.time(tick + 1));
        }
    }

    /** Closes a tick: who has asked for which replies, what waits, and what that does to the disk and the network. */
    private void survey(double now) {
        double requested = replies.requestedBytes(tick + 1);
        double serving = replies.servingSeconds(tick + 1);
        double held = heldBytes();
        servingShare =
                (serving - servingSeconds) / type.cores() / speed(now, Scenario.Fault::cpuSpeed) / ticks.seconds();
        servingSeconds = serving;
        queueForCores();
        double asked = requested - requestedBytes;
        requestedBytes = requested;

        double spilled = Math.max(0, held - type.waitingReplyBytes());
        double secondsPerByte =
                (8 / type.replyWriteBps() + 8 / type.replyReadBps()) / speed(now, Scenario.Fault::diskSpeed);
        replyDiskShare = held == 0 ? 0 : asked / ticks.seconds() * spilled / held * secondsPerByte;
        if (spilled + storedBytes > type.storageBytes()) {
            var full = new DelayCause(DelayCause.Resource.STORAGE, machine.id(), null);
            holdings.forEach(each -> each.lane.congest(tick, Double.POSITIVE_INFINITY, machine.number(), full));
        }
        send(asked, spilled == 0 ? Double.POSITIVE_INFINITY : held / spilled / secondsPerByte);

        // A round of stripes can run past the tick's end; the excess belongs to the next.
        double inTick = Math.min(tickBusy, ticks.seconds());
        double diskBound = Math.min(tickDiskBound, inTick);
        tickBusy -= inTick;
        tickDiskBound -= diskBound;
        recentBusy += (inTick / ticks.seconds() - recentBusy) / 16;
        recentDiskBound += (diskBound / ticks.seconds() - recentDiskBound) / 16;
        recorder.tick(tick, inTick / ticks.seconds(), held);
        if (recorder.measures(tick)) {
            measured += ticks.seconds();
            busy += inTick + Math.min(1, servingShare) * (ticks.seconds() - inTick);
            cpu += servingShare * ticks.seconds();
            disk += replyDiskShare * ticks.seconds();
            sent += asked;
            replyPeak = Math.max(replyPeak, held);
        }
    }

    /** While no passes are run, replies are taken to wait as much as they ever did, in proportion to the audience. */
    private double heldBytes() {
        double most = replies.mostHeldBytes(tick + 1);
        if (!passing) {
            return heldShare * most;
        }
        double held = replies.heldBytes(tick + 1);
        if (recorder.measures(tick) && most > 0) {
            heldShare = Math.max(heldShare, Math.min(1, held / most));
        }
        return held;
    }

    /** Downloads queue when taking viewers in and sending to them is more than the cores can do, however short the passes are. */
    private void queueForCores() {
        backlogSeconds = Math.max(0, backlogSeconds + (servingShare - (1 - MIN_PASS_SHARE)) * ticks.seconds());
        if (backlogSeconds > 0) {
            var busyCores = new DelayCause(DelayCause.Resource.SERVING, machine.id(), null);
            holdings.forEach(held -> held.lane.congest(tick, backlogSeconds, machine.number(), busyCores));
        }
    }

    /** Downloads queue behind the network cap, or behind the disk that the replies must pass through. */
    private void send(double bytes, double diskBytesPerSecond) {
        double networkBytesPerSecond = Objects.requireNonNullElse(type.egressBps(), Double.POSITIVE_INFINITY) / 8;
        double rate = Math.min(networkBytesPerSecond, diskBytesPerSecond);
        backlogBytes = Math.max(0, backlogBytes + bytes - rate * ticks.seconds());
        if (backlogBytes > 0) {
            var capped = new DelayCause(DelayCause.Resource.EGRESS, machine.id(), null);
            for (HeldSlices held : holdings) {
                DelayCause cause = networkBytesPerSecond <= diskBytesPerSecond
                        ? capped
                        : new DelayCause(DelayCause.Resource.DISK, machine.id(), held.lastSegment() + 1);
                held.lane.congest(tick, backlogBytes / rate, machine.number(), cause);
            }
        }
    }
}
