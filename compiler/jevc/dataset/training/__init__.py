"""What a trainer needs beside the gold: worked reasons, and the answers of real misreadings."""
