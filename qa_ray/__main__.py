from qa_ray.cli import main

main()
