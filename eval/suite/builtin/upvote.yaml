# Requests on the practice site: by title, by rank, on its second page, and with no vote at all.
task: hackernews
scenarios:
  - upvote the servo story
  - upvote the story about undersea cables
  - upvote "Bloom filters & their cousins"
  - upvote the top story
  - upvote the 5th story
  - upvote the story about skipping stones
  - upvote the Postgres story and tell me how many stories I have upvoted
  - how many stories have I upvoted?
