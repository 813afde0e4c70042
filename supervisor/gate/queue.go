package gate

import "context"

// Queue lets many goroutines share a gate. Whatever arrives while it judges one batch makes the next.
type Queue struct {
	requests chan request
	done     chan struct{}
}

type request struct {
	candidate Candidate
	verdict   chan Verdict
}

// Serve starts a queue. After an error it calls stop, which must end ctx, and abandons what still comes.
func (g *Gate) Serve(ctx context.Context, stop context.CancelCauseFunc) *Queue {
	q := &Queue{requests: make(chan request), done: make(chan struct{})}
	go func() {
		defer close(q.done)
		for first := range q.requests {
			batch := append([]request{first}, q.waiting()...)
			candidates := make([]Candidate, len(batch))
			for i, r := range batch {
				candidates[i] = r.candidate
			}
			verdicts, err := g.JudgeInParts(ctx, candidates)
			if err != nil {
				stop(err)
			}
			for i, r := range batch {
				r.verdict <- verdicts[i]
			}
		}
	}()
	return q
}

func (q *Queue) waiting() (batch []request) {
	for {
		select {
		case r := <-q.requests:
			batch = append(batch, r)
		default:
			return batch
		}
	}
}

// Submit waits for a candidate's verdict. A file has one candidate at a time.
func (q *Queue) Submit(c Candidate) Verdict {
	r := request{c, make(chan Verdict, 1)}
	q.requests <- r
	return <-r.verdict
}

// Close ends the queue, once every Submit has returned.
func (q *Queue) Close() {
	close(q.requests)
	<-q.done
}
