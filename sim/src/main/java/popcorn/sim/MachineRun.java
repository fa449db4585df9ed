package popcorn.sim;

import java.util.List;
import java.util.Objects;
import java.util.function.Supplier;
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

    private final String id;
    private final MachineType type;
    private final Demand demand;
    private final List<HeldSlices> holdings;
    private final double storedBytes;
    private final boolean keepsReplies;
    private final List<Scenario.Fault> faults;
    private final Recorder recorder;
    private final Ticks ticks;
    private final CycleScheduler scheduler;

    private int tick;
    private double replyDiskShare;
    private double servingShare;
    private double requestedBytes;
    private double servingSeconds;
    private double backlogBytes;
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

    MachineRun(
            String id,
            MachineType type,
            Demand demand,
            List<HeldSlices> holdings,
            boolean keepsReplies,
            List<Scenario.Fault> faults,
            Recorder recorder) {
        this.id = id;
        this.type = type;
        this.demand = demand;
        this.holdings = holdings;
        this.keepsReplies = keepsReplies;
        this.recorder = recorder;
        this.faults = faults.stream()
                .filter(fault -> fault.machine().equals(id) && !fault.dies())
                .toList();
        ticks = recorder.ticks;
        storedBytes = holdings.stream().mapToDouble(HeldSlices::storedBytes).sum();
        scheduler =
                new CycleScheduler(holdings.stream().map(held -> held.holding).toList());
    }

    void runUntil(double death) {
        double now = ticks.start();
        while (now < death) {
            surveyUntil(now);
            Pass pass = scheduler.next(now);
            now = pass == null ? scheduler.nextRelease() : work(pass, now);
        }
        surveyUntil(death);
        Double cap = type.egressBps();
        recorder.machines.add(new Run.MachineUse(
                id, share(busy), share(cpu), share(disk), cap == null ? null : share(8 * sent / cap), (long)
                        replyPeak));
    }

    private double share(double seconds) {
        return measured == 0 ? 0 : Math.min(1, seconds / measured);
    }

    /** Runs a pass until it ends or something may have changed, and returns that time. */
    private double work(Pass pass, double now) {
        HeldSlices held = holdings.get(pass.holding());
        Layout layout = held.stage.layout();
        double cpuSpeed = speed(now, Scenario.Fault::cpuSpeed);
        double diskSpeed = speed(now, Scenario.Fault::diskSpeed);
        double kernelSeconds = held.computeSeconds(type, demand, pass) / cpuSpeed;
        double cpuSeconds = kernelSeconds / Math.max(MIN_PASS_SHARE, 1 - servingShare);
        double readSeconds = 8 * held.stage.passBytes() / type.readBps() / diskSpeed;
        double diskSeconds = readSeconds / Math.max(MIN_PASS_SHARE, 1 - replyDiskShare);
        double whole = Math.max(cpuSeconds, diskSeconds);
        boolean diskBound = diskSeconds > cpuSeconds;

        // Stripes that have been read will be computed, so those in flight are the grain at which a pass is
        // interrupted.
        double round = Math.min(1, (double) Layout.STRIPES_IN_FLIGHT_PER_CORE * type.cores() / layout.stripes());
        double next = Math.min(
                scheduler.nextRelease(), tick < ticks.count() ? ticks.time(tick + 1) : Double.POSITIVE_INFINITY);
        int place = held.placeOf(pass.slice());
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
            held.answered[place] = pass.to();
            scheduler.finish(pass);
            // The pipeline drains: the last stripe is read, and then computed on one core.
            double lastStripe = diskBound
                    ? cpuSeconds * type.cores() / layout.stripes()
                    : diskSeconds / layout.stripes()
                            + cpuSeconds * Math.max(0, (double) type.cores() / layout.stripes() - 1);
            deliver(held.lane, pass, end + lastStripe, diskBound);
            held.connections.answered(place, (int) pass.from(), (int) pass.to(), end + lastStripe);
        }
        return end;
    }

    private void deliver(Lane lane, Pass pass, double time, boolean diskBound) {
        Timetable timetable = lane.stage.timetable();
        int segment = lane.stage.segmentOf(pass.slice());
        recorder.pass(pass, segment, segment == lane.stage.firstSegment(), time);
        Supplier<DelayCause> cause = () -> new DelayCause(culprit(timetable, pass, diskBound), id, segment + 1);
        lane.holdBack((int) pass.from(), time - timetable.playsAt(pass.slice()), cause);
        lane.computed[(int) pass.from()] = Math.max(lane.computed[(int) pass.from()], time);
        if (pass.slice() == 0) {
            lane.deliverFirstChunk((int) pass.from(), (int) pass.to(), time, cause.get());
        }
    }

    private DelayCause.Resource culprit(Timetable timetable, Pass pass, boolean diskBound) {
        double allowed = timetable.startupDelaySeconds() + timetable.playsAt(pass.slice());
        if (timetable.segments().get(timetable.segmentOf(pass.slice())).cycleSeconds() >= HOPELESS_CYCLE * allowed) {
            return DelayCause.Resource.CYCLE;
        }
        // Queries pile up behind a slow disk, and the larger batches that follow wait for the processor.
        if (Math.max(lostToDisk, lostToCpu) > COSTLY_FAULT * faultyBusy) {
            return lostToDisk > lostToCpu ? DelayCause.Resource.DISK : DelayCause.Resource.CPU;
        }
        // On a saturated machine the pass that happens to be late says little about what fills the time.
        boolean onDisk = recentBusy > 0.95 ? recentDiskBound > recentBusy / 2 : diskBound;
        return onDisk ? DelayCause.Resource.DISK : DelayCause.Resource.CPU;
    }

    private double speed(double now, ToDoubleFunction<Scenario.Fault> resource) {
        double speed = 1;
        for (Scenario.Fault fault : faults) {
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
        double requested = 0;
        double held = 0;
        double serving = 0;
        for (int i = 0; keepsReplies && i < holdings.size(); i++) {
            HeldSlices.Replies replies = holdings.get(i).repliesAt(tick + 1);
            requested += replies.requested();
            held += replies.held();
            serving += holdings.get(i).servingSeconds(type.servingCost(), tick + 1, replies.requested());
        }
        servingShare =
                (serving - servingSeconds) / type.cores() / speed(now, Scenario.Fault::cpuSpeed) / ticks.seconds();
        servingSeconds = serving;
        double asked = requested - requestedBytes;
        requestedBytes = requested;

        double spilled = Math.max(0, held - type.waitingReplyBytes());
        double secondsPerByte =
                (8 / type.replyWriteBps() + 8 / type.replyReadBps()) / speed(now, Scenario.Fault::diskSpeed);
        replyDiskShare = held == 0 ? 0 : asked / ticks.seconds() * spilled / held * secondsPerByte;
        if (spilled + storedBytes > type.storageBytes()) {
            holdings.forEach(each -> each.lane.congest(
                    tick, Double.POSITIVE_INFINITY, new DelayCause(DelayCause.Resource.STORAGE, id, null)));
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

    /** Downloads queue behind the network cap, or behind the disk that the replies must pass through. */
    private void send(double bytes, double diskBytesPerSecond) {
        double networkBytesPerSecond = Objects.requireNonNullElse(type.egressBps(), Double.POSITIVE_INFINITY) / 8;
        double rate = Math.min(networkBytesPerSecond, diskBytesPerSecond);
        backlogBytes = Math.max(0, backlogBytes + bytes - rate * ticks.seconds());
        for (int i = 0; backlogBytes > 0 && i < holdings.size(); i++) {
            holdings.get(i)
                    .lane
                    .congest(
                            tick,
                            backlogBytes / rate,
                            networkBytesPerSecond <= diskBytesPerSecond
                                    ? new DelayCause(DelayCause.Resource.EGRESS, id, null)
                                    : new DelayCause(
                                            DelayCause.Resource.DISK,
                                            id,
                                            holdings.get(i).lastSegment() + 1));
        }
    }
}
