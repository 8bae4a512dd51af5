"""Gensim's online LDA, with our E-step. Importing gensim takes most of a second."""

from collections.abc import Iterable

from gensim.models.ldamodel import LdaModel, LdaState
from scipy.sparse import csr_array

from chunav_stream.topics.inference import WORD_PRIOR, Floats, infer, term_weights
from chunav_stream.topics.vocabulary import Vocabulary


class OnlineLda(LdaModel):
    """Its first E-step goes by `guess`, topic by term."""

    def __init__(self, vocabulary: Vocabulary, guess: Floats, uses: Floats) -> None:
        words = dict(enumerate(vocabulary.keys))
        super().__init__(id2word=words, num_topics=len(guess), eta=WORD_PRIOR, random_state=0)
        self._scripts, self._uses = vocabulary.scripts, uses
        self.state.sstats[:] = guess
        self.sync_state()

    def sync_state(self, current_Elogbeta: Floats | None = None) -> None:
        self.expElogbeta = term_weights(self.state.sstats, self._uses, self._scripts)

    def inference(self, chunk: csr_array, collect_sstats: bool = False) -> tuple[Floats, Floats]:
        return infer(chunk, self.expElogbeta)

    def step(
        self, past: Floats, past_posts: float, posts: csr_array, readings: Iterable[float]
    ) -> Floats:
        """One online step from the `past` counts, in which every post, old or new, weighs alike.

        Each reading takes the step afresh, knowing what the last one learnt. Its number is the
        background's part in every topic, through which a topic can take up terms new to it.
        """
        self.state.numdocs = past_posts + posts.shape[0]
        for openness in readings:
            self.expElogbeta[:-1] += openness * self.expElogbeta[-1]
            news = LdaState(self.eta, past.shape)
            self.do_estep(posts, news)
            self.state.sstats[:] = past * (self.state.numdocs / max(past_posts, 1))
            self.do_mstep(posts.shape[0] / self.state.numdocs, news)
        return self.state.sstats
