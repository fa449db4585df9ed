// Gives a media element a text track for each of a film's subtitles, so that its own menu offers them in full screen too.
import {json} from './api.js';

export class Subtitles {
  #viewing;
  #tracks = new Map();
  #shown = null;
  #arrivedSeconds = -1;

  // prefer hears the track that the viewer picks in that menu, or 0 for none.
  constructor(video, showing, prefer) {
    this.#viewing = showing.viewing;
    for (const {track, name, language} of showing.texts) {
      this.#tracks.set(track, {text: video.addTextTrack('subtitles', name, language), cues: 0});
    }
    video.textTracks.addEventListener('change', () => {
      const picked = [...this.#tracks].find(([, {text}]) => text.mode === 'showing')?.[0] ?? null;
      if (picked !== this.#shown) {
        prefer(picked ?? 0);
      }
    });
  }

  async follow(showing) {
    const wanted = showing.subtitles ?? showing.forced;
    if (wanted !== this.#shown) {
      this.#shown = wanted;
      this.#arrivedSeconds = -1;
      this.#tracks.forEach(({text}, track) => { text.mode = track === wanted ? 'showing' : 'hidden'; });
    }
    if (wanted !== null && showing.arrived_seconds !== this.#arrivedSeconds) {
      const track = this.#tracks.get(wanted);
      const lines = await json('film/cues', {viewing: this.#viewing, track: wanted, from: track.cues});
      for (const {start, end, text} of lines) {
        track.text.addCue(new VTTCue(start, end, text));
      }
      track.cues += lines.length;
      this.#arrivedSeconds = showing.arrived_seconds;
    }
  }
}
