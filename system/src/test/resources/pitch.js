// The pitch of the sound that the page's video is playing, in hertz.
// biome-ignore lint/correctness/noUnusedVariables: the test appends a call
async function hearPitch() {
  const audio = new AudioContext();
  const ear = new AnalyserNode(audio, {smoothingTimeConstant: 0});
  audio.createMediaElementSource(document.querySelector('video')).connect(ear).connect(audio.destination);
  const levels = new Float32Array(ear.frequencyBinCount);
  for (let last = -1; ;) {
    await new Promise((resolve) => setTimeout(resolve, 100));
    ear.getFloatFrequencyData(levels);
    const loudest = Math.max(...levels);
    const bin = loudest > -50 ? levels.indexOf(loudest) : -1;
    if (bin > 0 && bin === last) {
      return bin * audio.sampleRate / ear.fftSize;
    }
    last = bin;
  }
}
